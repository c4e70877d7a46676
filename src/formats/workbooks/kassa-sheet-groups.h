#pragma once

#include "formats/workbooks/kassa-sheet-candidate.h"

/* Finds the copies among the selected `candidates`, and the sheets that belong to one account. */
void kassa_sheet_candidates_group (GPtrArray *candidates);
/* Gives `account`, which was read from `candidate` into `statement`, the identity of its group, and skips its
 * repeated rows. */
void kassa_sheet_candidate_apply_group (const KassaSheetCandidate *candidate, GPtrArray *candidates,
                                        KassaStatement *statement, KassaStatementAccount *account);
