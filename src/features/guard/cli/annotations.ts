import { oneLine } from '../../../base/text/text';

export interface Annotation {
  level: 'notice' | 'warning' | 'error';
  message: string;
  file?: string;
  line?: number;
}

/** A workflow command of GitHub Actions. It is one line, so no name or message can start another command. */
export function annotation({ level, message, file, line }: Annotation): string {
  const place = file === undefined ? '' : `,file=${file.replace(/[%\r\n:,]/g, encodeURIComponent)},line=${line ?? 1}`;
  return `::${level} title=Remit${place}::${oneLine(message).replaceAll('%', '%25')}`;
}
