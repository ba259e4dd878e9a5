// An agent's Markdown. Its tokens become elements one by one, so no text of it is ever parsed as HTML.
import MarkdownIt, { type Token } from "markdown-it";
import { type ComponentChildren, h, type VNode } from "preact";
import { useMemo } from "preact/hooks";

const parser = new MarkdownIt({ html: false, breaks: true }).disable("image");
parser.validateLink = (url) => /^https?:\/\//i.test(url);

export function Markdown({ text }: { text: string }): VNode {
  return useMemo(() => <div class="prose">{elementsOf(parser.parse(text, {}))}</div>, [text]);
}

function elementsOf(tokens: Token[]): ComponentChildren[] {
  const open: ComponentChildren[][] = [[]];
  const openers: Token[] = [];
  for (const token of tokens) {
    if (token.nesting === 1) {
      open.push([]);
      openers.push(token);
    } else {
      const element = token.nesting === -1 ? around(openers.pop()!, open.pop()!) : leaf(token);
      open.at(-1)!.push(element);
    }
  }
  return open[0]!;
}

function around(token: Token, children: ComponentChildren[]): ComponentChildren {
  const { tag, hidden } = token;
  if (hidden) return children;
  if (tag === "a") {
    const href = String(token.attrGet("href"));
    return <a href={href} title={href} target="_blank" rel="noopener noreferrer">{children}</a>;
  }
  if (tag === "ol") return <ol start={Number(token.attrGet("start") ?? 1)}>{children}</ol>;
  if (tag === "table") {
    return (
      <div class="scrolls" tabIndex={0}>
        <table>{children}</table>
      </div>
    );
  }
  // An answer's headings stay below the page's own.
  return h(/^h\d$/.test(tag) ? "h3" : tag, null, children);
}

function leaf({ type, content, children }: Token): ComponentChildren {
  if (type === "inline") return elementsOf(children ?? []);
  if (type === "code_inline") return <code>{content}</code>;
  if (type === "fence" || type === "code_block") return <pre class="code">{content}</pre>;
  return type === "hr" ? <hr /> : type.endsWith("break") ? <br /> : content;
}
