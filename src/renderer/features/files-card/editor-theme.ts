import { HighlightStyle, syntaxHighlighting } from '@codemirror/language'
import { EditorView } from '@codemirror/view'
import { tags } from '@lezer/highlight'

const tint = (token: string, percent: number): string =>
  `color-mix(in srgb, var(--${token}) ${percent}%, transparent)`

const underline = (token: string): string =>
  `linear-gradient(var(--${token}), var(--${token})) bottom / 100% 1px no-repeat`

/** Written in the window's tokens, so that it follows the theme. */
export const editorTheme = [
  EditorView.theme({
    '&': { height: '100%', fontSize: '12px', color: 'var(--text)' },
    '&.cm-focused': { outline: 'none' },
    '.cm-scroller': { fontFamily: 'var(--mono)', lineHeight: '19px', fontVariantLigatures: 'none' },
    '.cm-gutters': { background: 'var(--card)', color: 'var(--muted)', border: 'none' },
    '.cm-activeLine, .cm-activeLineGutter': { background: tint('muted', 8) },
    '.cm-cursor': { borderColor: 'var(--text)' },
    '.cm-selectionBackground': { background: `${tint('accent', 25)} !important` },
    '.cm-selectionMatch, .cm-searchMatch': { background: tint('working', 22) },
    '.cm-panels, .cm-tooltip, .cm-foldPlaceholder': {
      background: 'var(--raised)',
      color: 'var(--text)',
      borderColor: 'var(--line)',
    },
    '&.cm-merge-a .cm-changedLine': { background: tint('working', 8) },
    '&.cm-merge-b .cm-changedLine': { background: tint('accent', 8) },
    '&.cm-merge-a .cm-changedText': { background: underline('working') },
    '&.cm-merge-b .cm-changedText': { background: underline('accent') },
    '&.cm-editor .cm-collapsedLines': {
      background: 'var(--raised)',
      color: 'var(--muted)',
      fontFamily: 'var(--sans)',
    },
    // Its ornaments are in none of the window's fonts.
    '.cm-collapsedLines::before, .cm-collapsedLines::after': { display: 'none' },
    '.cm-textfield, .cm-button': {
      background: 'var(--card)',
      border: '1px solid var(--line)',
      borderRadius: '6px',
      fontSize: '12px',
    },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: [tags.keyword, tags.modifier], color: 'var(--merged)' },
      { tag: [tags.string, tags.regexp, tags.inserted], color: 'var(--accent)' },
      {
        tag: [
          tags.function(tags.variableName),
          tags.function(tags.propertyName),
          tags.typeName,
          tags.className,
          tags.tagName,
          tags.link,
        ],
        color: 'var(--working)',
      },
      {
        tag: [tags.number, tags.bool, tags.null, tags.atom, tags.deleted, tags.invalid],
        color: 'var(--failed)',
      },
      { tag: [tags.comment, tags.meta], color: 'var(--muted)' },
      { tag: [tags.heading, tags.strong], fontWeight: '700' },
      { tag: tags.emphasis, fontStyle: 'italic' },
    ]),
  ),
]
