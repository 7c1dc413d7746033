// Lists what is wrong with one message's layout: parts that overlap, stick out sideways, or spill out of a menu.
(message) => {
  const SLACK = 1; // px
  const CONTROLS = ".component-button, .select-trigger";
  const BOXES = `${CONTROLS}, img, .media-unavailable`;
  const body = message.querySelector(".message-components");
  const isShown = (element) => element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  const nameOf = (element) => element.textContent.trim() || element.alt || element.className;

  const parts = [...body.querySelectorAll(BOXES)]
    .filter((element) => isShown(element) && !element.parentElement.closest(BOXES))
    .map((element) => ({ name: nameOf(element), box: element.getBoundingClientRect(), owner: element }));

  // A word is taken to be its middle half, since a font's own box is taller than a tight line.
  const texts = document.createTreeWalker(body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const text = texts.currentNode;
    if (!text.data.trim() || !isShown(text.parentElement) || text.parentElement.closest(BOXES)) continue;
    for (const word of text.data.matchAll(/\S+/g)) {
      const range = document.createRange();
      range.setStart(text, word.index);
      range.setEnd(text, word.index + word[0].length);
      for (const { x, y, width, height } of range.getClientRects()) {
        parts.push({ name: text.data.trim(), box: new DOMRect(x, y + height / 4, width, height / 2), owner: text });
      }
    }
  }

  const faults = [];
  const edges = body.getBoundingClientRect();
  const right = Math.min(edges.right, document.documentElement.clientWidth);
  parts.forEach((part, place) => {
    if (part.box.right > right + SLACK || part.box.left < edges.left - SLACK) faults.push(`"${part.name}" sticks out`);
    for (const other of parts.slice(place + 1)) {
      const across = Math.min(part.box.right, other.box.right) - Math.max(part.box.left, other.box.left);
      const down = Math.min(part.box.bottom, other.box.bottom) - Math.max(part.box.top, other.box.top);
      if (across > SLACK && down > SLACK && part.owner !== other.owner) {
        faults.push(`"${part.name}" overlaps "${other.name}"`);
      }
    }
  });
  for (const menu of body.querySelectorAll(".select-trigger")) {
    const chosen = menu.querySelector(".select-value");
    if (chosen.offsetHeight > menu.offsetHeight) faults.push(`"${nameOf(menu)}" spills out of its menu`);
  }
  return [...new Set(faults)];
}
