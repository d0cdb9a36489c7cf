// Runs before the page's own scripts. Times are in ms from the start of the navigation.

/** When something that matches has been drawn. */
window.drawn = (selector) =>
  new Promise((resolve) => {
    const look = () => {
      if (!document.querySelector(selector)) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
    };
    const observer = new MutationObserver(look);
    observer.observe(document, { childList: true, subtree: true, attributes: true });
    look();
  });

const joinSent = new Promise((resolve) => {
  const { send } = WebSocket.prototype;
  WebSocket.prototype.send = function (text) {
    send.call(this, text);
    if (JSON.parse(text).type !== "join") return;
    resolve(performance.now());
    window.leave = () => send.call(this, JSON.stringify({ type: "leave" }));
  };
});

/** Presses Join in the first frame that has it. It works once the command is on its way. */
window.joinAtOnce = async (name) => {
  await drawn(".door form input");
  const input = document.querySelector(".door form input");
  input.value = name;
  input.form.requestSubmit();
  return Promise.all([joinSent, drawn(".room main > *")]);
};

window.openPastGames = async () => {
  const selector = "main .chips > button:not([aria-disabled])";
  await drawn(selector);
  const began = performance.now();
  document.querySelector(selector).click();
  return (await drawn(".past .games")) - began;
};

// Chromium's own measure, from the touch to the frame that shows it, in steps of 8 ms. It leaves
// out those under 16 ms.
window.timeTaps = () => {
  window.lags = [];
  new PerformanceObserver((list) => {
    for (const { name, duration } of list.getEntries()) {
      if (name === "pointerdown") lags.push(duration);
    }
  }).observe({ type: "event", durationThreshold: 16 });
};
