// The JSON of the package playground. Sizes are bytes.

interface Offer {
  collectors: (Offered & { generational: boolean })[];
  workloads: OfferedWorkload[];
  scenarios: (Offered & { collector: string })[];
}

interface Offered {
  name: string;
  summary: string;
}

/** What a workload cannot be told is null or "". A rate of 0 is as fast as it can. */
interface OfferedWorkload extends Offered {
  heap: number;
  live: { start: number; least: number } | null;
  rate: { start: number; least: number } | null;
  workKey: string;
}

interface PlaygroundAnswer extends ReportData {
  summary: Summary & Record<"globals" | "tenuredBytes", number>;
  summaryText: string;
  defaultNursery: number;
}

/** What a side's query comes to. A name that is unknown, or that a scenario replaces, leaves undefined. */
interface Chosen {
  workload?: OfferedWorkload;
  collector?: Offer["collectors"][number];
  scenario?: Offer["scenarios"][number];
  heap: number;
  /** 0 until a run in this heap has told it. */
  defaultNursery: number;
}

/** Where a slider can stand, and where it does unless the address says otherwise. */
interface Travel {
  stops: number[];
  start: number;
  /** Says that the start is only a guess. */
  unknown?: boolean;
}

/** All about one of the playground's sliders. */
interface Setting {
  label: string;
  /** Follows a value that the address does not give, if that is worth saying. */
  remark?: string;
  /** Gives the reason if the setting does not apply. */
  travel(chosen: Chosen & { workload: OfferedWorkload }): Travel | string;
  format(value: number): string;
  /** These turn the address's text into a value, or NaN, and back. */
  parse(text: string): number;
  spell(value: number): string;
  /** The figures of a run that the setting bears on most. */
  effect(run: PlaygroundAnswer): string;
}
