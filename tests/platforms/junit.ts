/** The tests in a report of `deno test --junit-path`. `failure` is the text of a failed one. */
export function readJunit(xml) {
  return [...xml.matchAll(/<testcase name="([^"]*)"[^>]*?(?:\/>|>([^]*?)<\/testcase>)/g)].map((
    [, name, body = ""],
  ) => ({
    name: unescaped(name),
    skipped: body.includes("<skipped"),
    failure: /<(failure|error)/.test(body) ? unescaped(body) : undefined,
  }));
}

function unescaped(text) {
  return text.replace(
    /&(lt|gt|amp|quot|apos);/g,
    (_, name) => ({ lt: "<", gt: ">", amp: "&", quot: '"', apos: "'" })[name],
  );
}
