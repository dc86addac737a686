// Strings become text nodes, so nothing that a user typed is ever read as HTML.
function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children.flat().filter((child) => child !== null && child !== false));
  return made;
}

function mountOnce(parentElement, data, build) {
  const signature = JSON.stringify(data);
  if (parentElement.signature === signature) return;
  parentElement.signature = signature;
  parentElement.querySelector(".player")?.remove();
  parentElement.append(build());
}
