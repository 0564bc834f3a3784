import { html, type TemplateResult } from "lit";

export interface TableRow {
  heading: unknown;
  /** Each is a <td>. */
  cells: readonly unknown[];
}

/** The head and the body of a table whose columns and rows both have headings. */
export function headedCells(
  columns: readonly unknown[],
  rows: readonly TableRow[],
): TemplateResult {
  const row = ({ heading, cells }: TableRow) =>
    html`<tr>
      <th scope="row">${heading}</th>
      ${cells}
    </tr>`;
  return html`<thead>
      <tr>
        <td></td>
        ${columns.map((heading) => html`<th scope="col">${heading}</th>`)}
      </tr>
    </thead>
    <tbody>
      ${rows.map(row)}
    </tbody>`;
}
