/** Each command's help, by its words after `leitai`. */
export async function helpTexts(site, words = "") {
  const text = await site.run(`${words} --help`.trim());
  const texts = { [words]: text };
  for (const [, name] of text.matchAll(/^ {2}([a-z]+)(?:,| {2})/gm))
    Object.assign(texts, await helpTexts(site, `${words} ${name}`.trim()));
  return texts;
}

export const flagsIn = (help) =>
  [...help.matchAll(/^ {2}(?:-h,)?(--[\w-]+)/gm)].map((match) => match[1]);
