// Shows the page at once if no draft or link is about to replace it. Otherwise the bridge shows it, once that is done.
// This is not part of the bridge, which starts only after the browser has drawn the slowest parts of the page.
{
  const hasLink = location.hash.startsWith("#w=") || /[?&]sample=/.test(location.search);
  let hasDrafts = false;
  try {
    hasDrafts = sessionStorage.getItem("strictlab.drafts") !== null;
  } catch {
    // A browser that refuses storage has no drafts.
  }
  // The bridge takes a link out of the address.
  if (!hasLink && !hasDrafts && !window.strictlab?.isOpeningLink) document.documentElement.dataset.strictlab = "ready";
}
