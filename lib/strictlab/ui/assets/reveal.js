// Shows the page at once if no draft or link is about to replace it. Otherwise the bridge shows it, once that is done.
// This is not part of the bridge, which starts later.
{
  const hasLink = location.hash.startsWith("#w=") || /[?&]sample=/.test(location.search);
  let hasDrafts = false;
  try {
    hasDrafts = sessionStorage.getItem("strictlab.drafts") !== null;
  } catch {
    // A browser that refuses storage has no drafts.
  }
  // In a narrower window the controls wrap, so their arrival would move the answer.
  const isWide = innerWidth >= 1240;
  // The bridge takes a link out of the address.
  if (isWide && !hasLink && !hasDrafts && !window.strictlab?.isOpeningLink) document.documentElement.dataset.strictlab = "ready";
}
