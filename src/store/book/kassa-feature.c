#include "store/book/kassa-feature.h"

static const KassaFeature *const *registered;

void
kassa_features_register (const KassaFeature *const *features)
{
  registered = features;
}

const KassaFeature *const *
kassa_features_get_all (void)
{
  if (!registered)
    g_error ("The store has no features; initialize it before a book is written");
  return registered;
}
