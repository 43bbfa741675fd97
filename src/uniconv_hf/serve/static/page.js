// The server holds the conversation. This page holds only the visitor's secret, and the messages not yet answered.
// Each message has an id, so sending it again never makes a second turn. All text is set as text, never as HTML.

const RETRY_MS = [500, 1000, 2000, 3000, 4000];
const ANSWER_MS = 90_000;
const STALE_MS = 120_000; // After a reload, an older message is sent again only if the visitor says so.

const find = selector => document.querySelector(selector);
const box = find("#message");
const random = () => Array.from(crypto.getRandomValues(new Uint8Array(16)), n => n.toString(16).padStart(2, "0")).join("");

// A browser may refuse storage to a framed page. The chat then lasts as long as the page does.
function recall(storage, name) {
  try { return JSON.parse(window[storage].getItem(`uniconv.${name}`)); } catch { return null; }
}
function keep(storage, name, value) {
  try { window[storage].setItem(`uniconv.${name}`, JSON.stringify(value)); } catch { /* As above. */ }
  return value;
}

const visitor = recall("localStorage", "visitor") ?? keep("localStorage", "visitor", random());
find("#fleeting").hidden = recall("localStorage", "visitor") === visitor;
let outbox = recall("sessionStorage", "outbox") ?? [];
let view = null;
let isBusy = false;
let isStalled = false;

function element(tag, content, attributes = {}) {
  const made = document.createElement(tag);
  made.append(...[content].flat());
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

function bubble(who, text) {
  const speaker = element("span", who === "bot" ? "Assistant:" : "You:", { class: "unseen" });
  const lines = who === "bot" ? text.replace(/(?:(:)|;) (?=\(\d+\) )/g, "$1\n") : text; // A line for each listed row.
  return element("div", [speaker, element("p", lines, { "data-testid": who })], { class: who });
}

// Only what is new is added, as a screen reader reads out whatever is.
function showTurns() {
  const said = find("#said");
  const keys = view.turns.map(turn => JSON.stringify(turn));
  const bookings = view.bookings.map(([status, what]) => `${status}: ${what}`);
  const kept = view.turn_count === 0 && bookings.length ? ["Your bookings are kept.", ...bookings].join("\n") : null;
  for (const old of [...said.children])
    if (![...keys, kept].includes(old.dataset.key) && !(old.className === "kept" && view.turn_count)) old.remove();
  const shown = new Set([...said.children].map(old => old.dataset.key));
  if (kept && !shown.has(kept)) said.append(element("div", bubble("bot", kept), { class: "kept", "data-key": kept }));
  view.turns.forEach(([, user, reply], at) => {
    if (!shown.has(keys[at])) said.append(element("div", [bubble("user", user), bubble("bot", reply)], { "data-key": keys[at] }));
  });
}

function showWishes() {
  const hadFocus = find("#state").contains(document.activeElement);
  find("#state").replaceChildren(...view.wishes.map(({ domain, column, text }) => {
    const button = element("button", text, { type: "button", "aria-label": `Remove ${text}`, title: "Remove" });
    button.onclick = () => press({ remove: [domain, column], label: `Remove ${text}` });
    return element("li", button);
  }));
  if (hadFocus) box.focus();
}

function showMatches() {
  find("#matches").hidden = !view.matches;
  const { count, headers, rows } = view.matches ?? { count: 0, headers: [], rows: [] };
  const total = `${count.toLocaleString("en")} ${count === 1 ? "match" : "matches"}`;
  find("#matches-title").textContent = rows.length < count ? `The first ${rows.length} of ${total}` : total;
  find("thead").replaceChildren(element("tr", headers.map(header => element("th", header, { scope: "col" }))));
  find("tbody").replaceChildren(...rows.map(([name, ...cells]) =>
    element("tr", [element("th", name, { scope: "row" }), ...cells.map(cell => element("td", cell))])));
}

function show(latest) {
  view = latest;
  showTurns();
  showWishes();
  showMatches();
  find("#bookings").hidden = !view.bookings.length;
  find("#bookings ul").replaceChildren(...view.bookings.map(([status, what]) => element("li", `${status}: ${what}`)));
}

function showProgress(status = "") {
  keep("sessionStorage", "outbox", outbox);
  find("#status").textContent = status;
  find("#waiting").replaceChildren(...outbox.map(message => bubble("user", message.label ?? message.text)));
  find("#answers").hidden = !view?.wants_yes_or_no || outbox.length > 0;
  // To the end, or to the start of a reply that is longer than the view.
  const reply = outbox.length ? null : find("#said").lastElementChild?.lastElementChild;
  find("#chat").scrollTop = reply ? reply.offsetTop - 8 : find("#chat").scrollHeight;
}

function showProblem(reason = "") {
  if (find("#problem").contains(document.activeElement)) box.focus();
  find("#problem").hidden = !reason;
  find("#reason").textContent = reason;
  find("#resend").hidden = !isStalled;
  find("#resend").textContent = outbox.length ? "Send again" : "Try again";
  find("#discard").hidden = !isStalled || !outbox.length;
}

class Refusal extends Error {}

async function ask(path, body) {
  for (const pause of [...RETRY_MS, null]) {
    try {
      const url = new URL(path, import.meta.url);
      url.username = url.password = ""; // `fetch` refuses an address that has them.
      const response = await fetch(url, {
        method: body ? "POST" : "GET",
        headers: { Visitor: visitor, "Content-Type": "application/json" },
        body: body && JSON.stringify(body),
        signal: AbortSignal.timeout(ANSWER_MS),
      });
      const answer = await response.json();
      if (response.ok) return answer;
      throw response.status < 500 ? new Refusal(answer.detail) : new Error(answer.detail);
    } catch (error) {
      if (error instanceof Refusal || pause === null) throw error;
      showProgress("No answer yet. Trying again…");
      await new Promise(resolve => setTimeout(resolve, pause));
    }
  }
}

async function sendFirst() {
  const [message] = outbox;
  showProgress("Working…");
  try {
    show(await ask("messages", message));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (!message.label && message.after === undefined && !box.value) box.value = message.text;
    showProblem(error.message);
    await ask("conversation").then(show, () => {});
  }
  outbox.shift();
}

async function work(reloads = false) {
  if (isBusy) return;
  isBusy = true;
  isStalled = false;
  showProblem();
  try {
    if (reloads || !view) show(await ask("conversation"));
    if (reloads && outbox.some(message => Date.now() - message.at > STALE_MS)) throw new Error("stale");
    while (outbox.length) await sendFirst();
  } catch (error) {
    isStalled = true;
    const lost = outbox.length ? "Your message got no answer. Sending it again will not book twice." : "The assistant cannot be reached.";
    showProblem(error instanceof Refusal ? error.message : lost);
  }
  isBusy = false;
  showProgress();
}

function send(message) {
  outbox.push({ id: random(), at: Date.now(), ...message });
  showProgress("Working…");
  work();
}

// A button answers what is on the page, so it is refused if the conversation has gone on in another tab.
function press(message) {
  if (outbox.length) return;
  send({ ...message, after: view.turn_count });
  box.focus();
}

find("form").onsubmit = event => {
  event.preventDefault();
  if (box.value.trim()) send({ text: box.value, seen: (view?.turn_count ?? 0) + outbox.length });
  box.value = keep("sessionStorage", "draft", "");
};
box.oninput = () => keep("sessionStorage", "draft", box.value);
for (const button of find("#answers").children) button.onclick = () => press({ text: button.textContent });
find("#again").onclick = () => {
  if (isStalled) outbox = [];
  send({ text: "/restart", label: "Start again" });
};
find("#resend").onclick = () => work(!outbox.length);
find("#discard").onclick = () => {
  outbox = [];
  work(true);
};
addEventListener("online", () => work(true));
addEventListener("pageshow", event => event.persisted && work(true));
document.addEventListener("visibilitychange", () => document.hidden || isStalled || work(true));

box.value ||= recall("sessionStorage", "draft") ?? "";
if (window === top) box.focus({ preventScroll: true });
work(true);
