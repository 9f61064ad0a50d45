// Follows a stream of states, and says so when it can no longer vouch for the last one.

const SILENCE_MS = 2400; // the server sends something every second
const RETRY_MS = 1000;

/** Calls `show(state)` at each change and `lost()` at each failure. Returns a function that stops it. */
export function follow(url, show, lost) {
  let source, timer, heard;

  function open() {
    source = new EventSource(url);
    source.onerror = drop;
    source.onmessage = (event) => alive() && show(JSON.parse(event.data));
    source.addEventListener("beat", alive);
    wait();
  }

  function wait() {
    heard = Date.now();
    clearTimeout(timer);
    timer = setTimeout(drop, SILENCE_MS);
  }

  // A tablet that wakes from sleep may be handed old events before its timers fire.
  function alive() {
    const fresh = Date.now() - heard <= SILENCE_MS;
    (fresh ? wait : drop)();
    return fresh;
  }

  function stop() {
    source.close();
    clearTimeout(timer);
  }

  function drop() {
    stop();
    timer = setTimeout(open, RETRY_MS);
    lost();
  }

  open();
  return stop;
}

/** A page that is behind a sign-in sets these: the name that it shows, and what to do if the server doubts it. */
export const caller = { name: () => "", doubted: () => {} };

/** Resolves to the answer. Rejects with the server's sentence, and its `status`. */
export async function call(method, url, body, patience = 15000) {
  const impatience = new AbortController();
  const timer = setTimeout(() => impatience.abort(), patience);
  let response, answer;
  try {
    response = await fetch(url, {
      method,
      headers: { "content-type": "application/json", "shoectl-name": encodeURIComponent(caller.name()) },
      body: body && JSON.stringify(body),
      signal: impatience.signal,
    });
    answer = await response.json();
  } catch {
    throw new Error("No answer. Check the network, and see what the table shows before you try again.");
  } finally {
    clearTimeout(timer);
  }
  if (response.status === 401) caller.doubted();
  if (!response.ok) throw Object.assign(new Error(answer.error), { status: response.status });
  return answer;
}
