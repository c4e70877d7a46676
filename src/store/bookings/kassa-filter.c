#include "store/bookings/kassa-filter.h"

#include "store/book/kassa-names.h"

gboolean
kassa_filter_is_narrow (const KassaFilter *self)
{
  return (self->search && *self->search) || self->category.text[0] || self->uncategorized || self->group[0]
         || self->flow || self->payee.text[0] || self->without_payee || self->tag.text[0]
         || self->person.text[0] || self->joint || self->unreconciled || self->from || self->to || self->least
         || self->most;
}

const KassaCurrency *
kassa_filter_get_currency (const KassaFilter *self, KassaDb *db)
{
  return kassa_names_get_currency (db, kassa_id_get_key (self->account.text));
}
