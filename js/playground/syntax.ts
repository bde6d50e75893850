// Colours for YAML and for a bare config.
import { yaml } from "@codemirror/lang-yaml";
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";
import type { Language } from "emqx-policy";

const hocon = StreamLanguage.define<{ isInLongString: boolean }>({
  startState: () => ({ isInLongString: false }),
  token(stream, state) {
    if (state.isInLongString || stream.match('"""')) {
      state.isInLongString = !stream.match(/^.*?"""/);
      if (state.isInLongString) stream.skipToEnd();
      return "string";
    }
    if (stream.match(/^(#|\/\/).*/)) return "comment";
    if (stream.match(/^"(\\.|[^"\\])*"?/)) return "string";
    if (stream.match(/^[\w.-]+/)) return stream.match(/^\s*[=:{]/, false) ? "propertyName" : null;
    stream.next();
    return null;
  },
  languageData: { commentTokens: { line: "#" } },
});

export const SYNTAX: Record<Language, Extension> = { yaml: yaml(), hocon };

export const colours: Extension = syntaxHighlighting(
  HighlightStyle.define([
    { tag: tags.propertyName, color: "var(--key)" },
    { tag: tags.string, color: "var(--good)" },
    { tag: [tags.comment, tags.meta], color: "var(--faint)" },
  ]),
);
