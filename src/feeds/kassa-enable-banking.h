#pragma once

#include "feeds/kassa-feed.h"

/* Its credentials are JSON with the application's ID and key, the session and the session's accounts. */
extern const KassaFeedProvider kassa_enable_banking_provider;

/* The steps of getting consent, in this order. They block. */
typedef struct
{
  char *application_id, *private_key; /* set by the caller */
  char *redirect_url;
  JsonArray *banks; /* objects with "name" and "country" */
  char *state;
  char *consent_url; /* for the browser */
} KassaAuthorization;

void kassa_authorization_clear (KassaAuthorization *self);
/* Takes `application_id` and `private_key` from a feed's `credentials`. */
void kassa_authorization_load_application (KassaAuthorization *self, const char *credentials);
gboolean kassa_authorization_load_key (KassaAuthorization *self, GFile *file, GError **error);
/* Sets `redirect_url` and `banks`. `country` is a code of ISO 3166, such as "DE". */
gboolean kassa_authorization_list_banks (KassaAuthorization *self, const char *country,
                                         GCancellable *cancellable, GError **error);
/* Sets `consent_url`. */
gboolean kassa_authorization_start (KassaAuthorization *self, const char *bank_name,
                                    GCancellable *cancellable, GError **error);
/* Returns the credentials. `final_url` is the address at which the browser ended. */
char *kassa_authorization_finish (KassaAuthorization *self, const char *final_url, GCancellable *cancellable,
                                  GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (KassaAuthorization, kassa_authorization_clear)
