// Asks for what 50 open tabs of the dashboard ask for, as often as they do.
// usage: node tabs.js URL JOB
import http from "node:http";

const [url, job] = process.argv.slice(2);

/** Each a route, and the seconds between requests for it. */
function routesOfTab(tab) {
  // Each list of games is at a page of its own, which no other tab's reply serves.
  const games = `jobs/${job}/games?engine=a&after=${100 * tab}`;
  const pages = [
    [[`jobs/${job}`, 1]],
    [[`jobs/${job}`, 1]],
    [["jobs", 1]],
    [["workers", 2]],
    [
      [games, 2],
      [`jobs/${job}`, 2],
    ],
  ];
  return pages[tab % pages.length];
}

function poll(route, seconds) {
  http.get(`${url}/api/v1/${route}`, { headers: { "Accept-Encoding": "gzip, br" } }, (response) => {
    if (response.statusCode !== 200) throw new Error(`${route}: ${response.statusCode}`);
    response.resume().on("end", () => setTimeout(poll, 1000 * seconds, route, seconds));
  });
}

for (let tab = 0; tab < 50; ++tab) {
  for (const [route, seconds] of routesOfTab(tab)) setTimeout(poll, 20 * tab, route, seconds);
}
