-- The frequencies of YNAB and YNAB 4, which differ only in letter case. Their scripts fill ynab_schedules.

CREATE TEMP TABLE frequencies (name TEXT COLLATE NOCASE, every, unit, day_offset);
INSERT INTO frequencies VALUES
  ('never', 1, 'month', 0), ('once', 1, 'month', 0), ('daily', 1, 'day', 0),
  ('weekly', 1, 'week', 0), ('everyOtherWeek', 2, 'week', 0), ('every4Weeks', 4, 'week', 0),
  ('twiceAMonth', 1, 'month', 0), ('twiceAMonth', 1, 'month', 15),
  ('monthly', 1, 'month', 0), ('everyOtherMonth', 2, 'month', 0), ('every3Months', 3, 'month', 0),
  ('every4Months', 4, 'month', 0), ('twiceAYear', 6, 'month', 0),
  ('yearly', 1, 'year', 0), ('everyOtherYear', 2, 'year', 0);

INSERT INTO book_schedules (template, variant, start, next, day, every, unit, total_count, automatic)
SELECT template, coalesce(day_offset, 0), next, next,
  iif(day_offset, iif(day > 15, min(day - 15, 15), day + 15), day),
  every, unit, iif(frequencies.name IN ('never', 'once'), 1, NULL), 1
FROM (
  -- A short month has pulled the next date forward if that is its last day.
  SELECT *, max(0 + substr(next, 9, 2), iif(date(next, '+1 day') LIKE '%-01', coalesce(first_day, 0), 0)) AS day
  FROM ynab_schedules
)
LEFT JOIN frequencies ON frequencies.name = frequency;
