import type { Finding, Identity } from "emqx-policy";

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** Such as "1 error, 2 warnings". */
export function tally(findings: Pick<Finding, "severity">[]): string {
  const errors = findings.filter(isError).length;
  return `${counted(errors, "error")}, ${counted(findings.length - errors, "warning")}`;
}

export function isError(finding: Pick<Finding, "severity">): boolean {
  return finding.severity === "error";
}

/** Such as "EMQX iot/broker". */
export function named({ kind, namespace, name }: Identity): string {
  return `${kind} ${[namespace, name].filter(Boolean).join("/")}`.trim();
}
