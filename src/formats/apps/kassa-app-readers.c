#include "formats/apps/kassa-app-readers.h"

const KassaReader *const kassa_app_readers[] = {
  &kassa_homebank_reader,   &kassa_gnucash_reader,
  &kassa_kmymoney_reader,   &kassa_database_reader,
  &kassa_actual_zip_reader, &kassa_ynab4_zip_reader,
  &kassa_ynab_json_reader,  &kassa_unreadable_file_reader,
  &kassa_export_reader,     &kassa_ynab_register_reader,
  &kassa_ynab_plan_reader,  &kassa_actual_reader,
  &kassa_mint_reader,       &kassa_firefly_reader,
  &kassa_splitwise_reader,  NULL,
};
