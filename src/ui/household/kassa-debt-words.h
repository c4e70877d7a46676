#pragma once

#include "store/people/kassa-people.h"
#include "store/people/kassa-person.h"

/* "Ben owes Ana €5.00", or "Ben paid Ana €5.00" once it has a date. */
char *kassa_debt_describe (const KassaDebt *debt);
/* "Owes €5.00", "Is owed €5.00" or "Settled up". */
char *kassa_person_describe_balance (const KassaPerson *person);
/* How the household shares by default, and since when. */
char *kassa_usual_shares_describe (KassaBook *book);
