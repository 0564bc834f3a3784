// What the build writes into the code.

/** The size in bytes of each shipped model, by name. */
declare const SHIPPED_MODELS: Readonly<Record<string, number>>;

/** Whether gmb-course.tsv lies beside the scripts. */
declare const HAS_COURSE_CORPUS: boolean;
