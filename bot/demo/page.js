// Added to simcord's script by page.py. Keeps a new or just-pressed message in view until the visitor scrolls away.
{
  const timeline = document.getElementById("channel-timeline");
  const list = document.getElementById("channel-message-list");
  const idOf = (message) => BigInt(message.dataset.messageId);
  let newestId = null;
  let followed = []; // messages, oldest first

  // Scroll no further than it takes to show them all. If they don't fit, the top of the first wins.
  const reveal = () => {
    const boxes = followed.filter((message) => message.isConnected).map((message) => message.getBoundingClientRect());
    if (!boxes.length) return;
    const view = timeline.getBoundingClientRect();
    const hiddenBelow = Math.max(boxes.at(-1).bottom - view.bottom, 0);
    timeline.scrollTop += Math.min(hiddenBelow, boxes[0].top - view.top);
    timeline.dispatchEvent(new Event("scroll")); // at once, or simcord puts back the place that it remembers
  };

  new MutationObserver(() => {
    const messages = [...list.querySelectorAll(":scope > [data-message-id]")];
    const arrived = newestId === null ? messages.slice(-1) : messages.filter((message) => idOf(message) > newestId);
    if (!arrived.length) return;
    newestId = idOf(arrived.at(-1));
    const heights = arrived.map((message) => message.offsetHeight);
    followed = arrived.slice(heights.indexOf(Math.max(...heights))); // a short note may give way to the main reply
    reveal();
  }).observe(list, { childList: true });

  const resizes = new ResizeObserver(() => requestAnimationFrame(reveal));
  resizes.observe(list);
  resizes.observe(timeline);

  for (const type of ["wheel", "touchmove", "pointerdown"]) {
    timeline.addEventListener(type, () => { followed = []; }, { passive: true });
  }
  list.addEventListener("click", (event) => {
    followed = event.composedPath().filter((element) => element.parentElement === list);
  }, { capture: true });
}
