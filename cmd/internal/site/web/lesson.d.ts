// What cmd/internal/lessons and the site's builder give a lesson's page.

interface LessonData {
  name: string;
  /** The letter of the right prediction. */
  right: string;
  /** Those of the experiment, and then those of each exercise. */
  controls: LessonControl[][];
}

interface LessonControl {
  name: string;
  label: string;
  start: string;
  stops: { value: string; label: string }[];
  isList: boolean;
}

interface LessonOutcome {
  reports: ReportData[];
  /** A row for each figure, with a text for each run. */
  cells: string[][];
  verdict?: { solved: boolean; checks: { met: boolean; remark: string }[] };
}
