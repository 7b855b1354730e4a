export function startPreviewWorker(): void {}
