#pragma once

#include "model/kassa-amount.h"
#include "model/kassa-id.h"

/* A weighted naive Bayes classifier of payments. Its features are the words and the character 5-grams of the
 * name, the words of the text, the subject of their keywords, and the magnitude of the amount. */
typedef struct KassaClassifier KassaClassifier;

/* `name` and `text` are results of kassa_text_fold_for_search(), or NULL. */
typedef struct
{
  const char *name, *text;
  KassaAmount amount; /* 0 if it is unknown */
} KassaPaymentText;

KassaClassifier *kassa_classifier_new (void);
void kassa_classifier_free (KassaClassifier *self);
/* Adds a label with its folded `name` and its `icon`, which may be NULL. Only a positive amount gets a
 * label with `is_income`. The name counts as an example of this `weight`, which must be positive. */
void kassa_classifier_add_label (KassaClassifier *self, KassaKey label, const char *name, const char *icon,
                                 gboolean is_income, double weight);
/* Ignores an example whose `label` has not been added. */
void kassa_classifier_add_example (KassaClassifier *self, KassaKey label, const KassaPaymentText *payment,
                                   double weight);
/* 0 if no label is probable enough. */
KassaKey kassa_classifier_predict_label (KassaClassifier *self, const KassaPaymentText *payment);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaClassifier, kassa_classifier_free)
