/** Takes the keys for undo and redo from VS Code, which would apply them to the text of a field and not to the script. */
export function takeHistoryKey(event: KeyboardEvent): 'undo' | 'redo' | undefined {
  // The key's code, as VS Code goes by it, and it is the same in a Cyrillic or Greek layout.
  const letter = String.fromCharCode(event.keyCode);
  if (!(event.ctrlKey || event.metaKey) || event.altKey || !['Z', 'Y'].includes(letter)) return undefined;
  event.preventDefault();
  event.stopPropagation();
  return letter === 'Y' || event.shiftKey ? 'redo' : 'undo';
}
