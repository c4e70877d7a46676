#pragma once

#include "formats/csv/kassa-csv-profile.h"

/* The profiles as their files state them. */

typedef struct
{
  GStrv spellings; /* normalized, with "*" as a wildcard */
  gboolean is_optional;
  KassaColumnRole role;
  int extra; /* a KassaExtraColumn, or -1 */
} KassaProfileHeading;

typedef struct
{
  KassaProfileHeading heading; /* without a header, the column's number */
  char *pattern;
  gboolean is_negated;
} KassaProfileCondition;

typedef struct
{
  KassaRowFlags flag;
  GArray *conditions; /* KassaProfileCondition */
} KassaProfileRule;

typedef struct
{
  KassaCsvProfile settings; /* without what depends on a table */
  GArray *headings;         /* KassaProfileHeading */
  GArray *roles;            /* KassaColumnRole by column, for a layout without a header; or NULL */
  char *shape;              /* a regular expression for a row's cells with tabs between them, or NULL */
  gboolean allows_extra_columns;
  GArray *rules; /* KassaProfileRule */
} KassaProfileData;

/* KassaProfileData, parsed on first use and never freed. */
const GPtrArray *kassa_profile_data_get_all (void);
