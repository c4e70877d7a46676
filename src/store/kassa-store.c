#include "store/kassa-store.h"

#include "store/book/kassa-feature.h"

extern const KassaFeature kassa_name_index_feature;
extern const KassaFeature kassa_posting_index_feature;
extern const KassaFeature kassa_posting_blocks_feature;
extern const KassaFeature kassa_attachments_feature;
extern const KassaFeature kassa_removed_files_feature;
extern const KassaFeature kassa_accounts_feature;
extern const KassaFeature kassa_matching_feature;
extern const KassaFeature kassa_reimbursements_feature;
extern const KassaFeature kassa_balances_feature;
extern const KassaFeature kassa_divisions_feature;
extern const KassaFeature kassa_scope_rules_feature;
extern const KassaFeature kassa_scope_changes_feature;
extern const KassaFeature kassa_transfer_pairs_feature;
extern const KassaFeature kassa_unused_names_feature;
extern const KassaFeature kassa_backups_feature;

void
kassa_store_init (void)
{
  /* Matching can join bookings, so the others derive after it. Loan interest follows from balances. */
  static const KassaFeature *const features[] = {
    &kassa_name_index_feature,     &kassa_posting_index_feature,
    &kassa_attachments_feature,    &kassa_removed_files_feature,
    &kassa_accounts_feature,       &kassa_scope_rules_feature,
    &kassa_scope_changes_feature,  &kassa_transfer_pairs_feature,
    &kassa_unused_names_feature,   &kassa_matching_feature,
    &kassa_reimbursements_feature, &kassa_balances_feature,
    &kassa_divisions_feature,      &kassa_posting_blocks_feature,
    &kassa_backups_feature,        NULL,
  };

  kassa_features_register (features);
}
