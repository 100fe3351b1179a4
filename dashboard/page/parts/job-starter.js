import { fetchJson } from "../lib/api.js";

/**
 * Gives a form's handler, which starts a job and opens its page. If a reply is lost, the same
 * request sent again finds the first job; an edited one is new.
 * @param {string} route
 * @param {() => Record<string, string>} bodyOf
 * @param {HTMLButtonElement} submit
 * @param {{ attempt: (action: () => unknown) => Promise<void> }} errors
 * @param {() => void} [onStart]
 */
export function jobStarter(route, bodyOf, submit, errors, onStart) {
  let last = "";
  let request_id = "";
  return async (/** @type {Event} */ event) => {
    event.preventDefault();
    const body = bodyOf();
    if (JSON.stringify(body) !== last)
      request_id = `dashboard-${crypto.getRandomValues(new Uint32Array(3)).join("-")}`;
    last = JSON.stringify(body);
    submit.disabled = true;
    await errors.attempt(async () => {
      /** @type {{ id: number }} */
      const { id } = await fetchJson(route, { ...body, request_id });
      onStart?.();
      location.hash = `#/jobs/${id}`;
    });
    submit.disabled = false;
  };
}
