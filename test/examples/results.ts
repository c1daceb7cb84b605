/** Parses a result. A range is told its year, so it cannot say where the log showed it. */
export const withoutYearFrom = (json) => JSON.parse(json, (key, value) => (key === 'yearFrom' ? undefined : value));
