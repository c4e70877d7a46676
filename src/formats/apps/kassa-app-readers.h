#pragma once

#include "formats/common/kassa-format.h"

/* The files in which a household keeps all its accounts. */
extern const KassaReader kassa_homebank_reader;
extern const KassaReader kassa_gnucash_reader;
extern const KassaReader kassa_ynab_register_reader;
extern const KassaReader kassa_ynab_plan_reader;
extern const KassaReader kassa_actual_reader;
extern const KassaReader kassa_export_reader;
extern const KassaReader kassa_mint_reader;
extern const KassaReader kassa_firefly_reader;
extern const KassaReader kassa_splitwise_reader;
extern const KassaReader kassa_kmymoney_reader;
extern const KassaReader kassa_database_reader;
extern const KassaReader kassa_actual_zip_reader;
extern const KassaReader kassa_ynab4_zip_reader;
extern const KassaReader kassa_ynab_json_reader;
extern const KassaReader kassa_unreadable_file_reader;

/* All of the above, up to a NULL. The first that detects a file reads it. */
extern const KassaReader *const kassa_app_readers[];
