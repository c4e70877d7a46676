#include "crypto/kassa-password-keys.h"
#include "crypto/kassa-wire-codec.h"
#include "model/kassa-id.h"
#include "model/kassa-json.h"

#define BOOK "01a3185c-5000-7000-8000-00000000000b"
#define RECORD "01a3185c-5000-7000-8000-000000000001"
#define OTHER_RECORD "01a3185c-5000-7000-8000-000000000002"

static const KassaSecretKey first_key = { { 1 } }, second_key = { { 2 } };

static KassaSpan
to_span (const char *text)
{
  return (KassaSpan){ text, strlen (text) };
}

static char *
encrypt_value (const KassaCodec *codec, const char *type, const char *id, const char *field, const char *json)
{
  g_autoptr (GString) scratch = g_string_new (NULL);
  GString *output = g_string_new (NULL);
  KassaJsonScanner input = { json };

  kassa_codec_encrypt_value (codec, &(KassaFieldAddress){ to_span (type), to_span (id), to_span (field) },
                             &input, scratch, output);
  g_assert_false (input.has_failed);
  return g_string_free_and_steal (output);
}

static char *
decrypt_value (const KassaCodec *codec, const char *type, const char *id, const char *field,
               const char *ciphertext)
{
  g_autoptr (GString) scratch = g_string_new (NULL);
  GString *output = g_string_new (NULL);

  return g_string_free (output,
                        !kassa_codec_decrypt_value (
                            codec, &(KassaFieldAddress){ to_span (type), to_span (id), to_span (field) },
                            to_span (ciphertext), scratch, output));
}

static void
test_value_is_bound_to_its_address (void)
{
  g_autoptr (KassaCodec) codec = kassa_codec_new (BOOK, &first_key);
  g_autoptr (KassaCodec) other_key = kassa_codec_new (BOOK, &second_key);
  g_autoptr (KassaCodec) other_book = kassa_codec_new (RECORD, &first_key);
  g_autofree char *ciphertext = encrypt_value (codec, "booking", RECORD, "note", "\"Grüße\"");
  g_autofree char *plaintext = decrypt_value (codec, "booking", RECORD, "note", ciphertext);

  g_assert_cmpstr (plaintext, ==, "\"Grüße\"");
  g_assert_null (decrypt_value (other_key, "booking", RECORD, "note", ciphertext));
  g_assert_null (decrypt_value (other_book, "booking", RECORD, "note", ciphertext));
  g_assert_null (decrypt_value (codec, "schedule", RECORD, "note", ciphertext));
  g_assert_null (decrypt_value (codec, "booking", OTHER_RECORD, "note", ciphertext));
  g_assert_null (decrypt_value (codec, "booking", RECORD, "bank_text", ciphertext));
  g_assert_null (decrypt_value (codec, "booking", RECORD, "note", plaintext));
  g_assert_null (decrypt_value (codec, "booking", RECORD, "note", "\"\""));

  for (gsize i = 1; i + 1 < strlen (ciphertext); i++)
    {
      g_autofree char *tampered = g_strdup (ciphertext);

      tampered[i] = tampered[i] == 'A' ? 'B' : 'A';
      g_assert_null (decrypt_value (codec, "booking", RECORD, "note", tampered));
    }
}

static void
test_equal_values_have_equal_ciphertexts (void)
{
  g_autoptr (KassaCodec) codec = kassa_codec_new (BOOK, &first_key);
  g_autofree char *first =
      encrypt_value (codec, "t", RECORD, "f", "{\"a\":[1,{\"x\":null,\"y\":\"ä/\\n\\\"\"}],\"ab\":true}");
  g_autofree char *second =
      encrypt_value (codec, "t", RECORD, "f",
                     " { \"ab\" : true, \"a\": [1, {\"y\":\"\\u00E4\\/\\u000a\\u0022\", \"x\":null}] }");

  g_assert_cmpstr (first, ==, second);
}

static void
test_length_hides_amounts (void)
{
  g_autoptr (KassaCodec) codec = kassa_codec_new (BOOK, &first_key);

  for (int note_length = 0; note_length < 40; note_length++)
    {
      g_autofree char *small = g_strdup_printf ("{\"amount\":1,\"note\":\"%*s\"}", note_length, "");
      g_autofree char *large =
          g_strdup_printf ("{\"amount\":-999999999999999,\"note\":\"%*s\"}", note_length, "");
      g_autofree char *small_ciphertext = encrypt_value (codec, "t", RECORD, "f", small);
      g_autofree char *large_ciphertext = encrypt_value (codec, "t", RECORD, "f", large);

      g_assert_cmpuint (strlen (small_ciphertext), ==, strlen (large_ciphertext));
    }
}

static void
test_derived_ids_are_permuted (void)
{
  g_autoptr (KassaCodec) codec = kassa_codec_new (BOOK, &first_key),
                         other = kassa_codec_new (BOOK, &second_key);
  KassaId random = kassa_id_from_string (RECORD);

  kassa_codec_encrypt_id (codec, random.text);
  g_assert_cmpstr (random.text, ==, RECORD);
  for (int i = 0; i < 1000; i++)
    {
      g_autofree char *name = g_strdup_printf ("%d", i);
      KassaId id = kassa_id_derive ("payee", name, NULL), wire = id, other_wire = id;

      kassa_codec_encrypt_id (codec, wire.text);
      kassa_codec_encrypt_id (other, other_wire.text);
      g_assert_true (kassa_id_is_valid (wire.text) && kassa_id_is_derived (wire.text));
      g_assert_cmpint (strncmp (wire.text, id.text, 13), !=, 0);
      g_assert_cmpstr (wire.text + 19, !=, id.text + 19);
      g_assert_cmpstr (wire.text, !=, other_wire.text);
      kassa_codec_decrypt_id (codec, wire.text);
      g_assert_cmpstr (wire.text, ==, id.text);
    }
}

/* JSON is written with ' for ". */
static char *
decrypt_answer (const KassaCodec *codec, const char *answer)
{
  g_autofree char *text = g_strdelimit (g_strdup (answer), "'", '"');
  char *decrypted = kassa_wire_decrypt_answer (codec, text);

  return decrypted ? g_strdelimit (decrypted, "\"", '\'') : NULL;
}

static void
test_plaintext_does_not_pass (void)
{
#define BOOKING "{'type':'booking','id':'" RECORD "','version':3"
  static const char *const unparsable[] = {
    "{'upsert\\u0073':[" BOOKING ",'fields':{'note':'x'}}]}",
    "{'upserts':[" BOOKING ",'field\\u0073':{'note':'x'}}]}",
    "{'upserts':[" BOOKING "}]} {",
    "{'upserts':[{'type':'booking','fields':{}}]}",
    "{'upserts':[" BOOKING ",}]}",
    "<html>",
    "",
  };
  static const char *const unauthentic[] = {
    "{'upserts':[" BOOKING ",'fields':{'note':'x'}}]}",
    "{'upserts':[" BOOKING ",'deleted':true,'fields':{'money':{'amount':1}}}]}",
    "{'upserts':[" BOOKING ",'fields':{},'fields':{'cleared':true}}]}",
    "{'upserts':[" BOOKING ",'fields':[]}]}",
    "{'upserts':[{'type':'member','fields':{'role':'x'},'type':'booking','id':'" RECORD "','version':3}]}",
  };
  g_autoptr (KassaCodec) codec = kassa_codec_new (BOOK, &first_key);

  for (guint i = 0; i < G_N_ELEMENTS (unparsable); i++)
    g_assert_null (decrypt_answer (codec, unparsable[i]));
  for (guint i = 0; i < G_N_ELEMENTS (unauthentic); i++)
    {
      g_autofree char *decrypted = decrypt_answer (codec, unauthentic[i]);

      g_assert_cmpstr (decrypted, ==, "{'upserts':[" BOOKING "}]}");
    }
}

static void
test_mutated_answers_stay_json (void)
{
  g_autoptr (KassaCodec) codec = kassa_codec_new (BOOK, &first_key);
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autofree char *value = encrypt_value (codec, "booking", RECORD, "note", "\"a\"");
  g_autofree char *answer = g_strdelimit (
      g_strdup_printf ("{'more':false,'records':[" BOOKING ",'fields':{'note':%1$s}},"
                       "{'type':'conflict','id':'" BOOK "','fields':{'type':'booking','record':'" RECORD
                       "','field':'note','kept':%1$s}},{'type':'history','id':'" BOOK
                       "','fields':{'type':'booking','record':'" RECORD
                       "','old':{'note':null},'new':{'note':%1$s}}}]}",
                       value),
      "'", '"');
  g_autofree char *expected = kassa_wire_decrypt_answer (codec, answer);

  g_assert_nonnull (strstr (expected, "\"kept\":\"a\""));
  g_assert_nonnull (strstr (expected, "\"new\":{\"note\":\"a\"}"));
  for (int i = 0; i < 5000; i++)
    {
      static const char replacements[] = "{}[],:\"\\n0 x";
      g_autofree char *mutated = g_strdup (answer);

      mutated[g_rand_int_range (random, 0, (int) strlen (answer))] =
          replacements[g_rand_int_range (random, 0, sizeof replacements)];

      g_autofree char *decrypted = kassa_wire_decrypt_answer (codec, mutated);
      g_autoptr (JsonObject) parsed = decrypted ? kassa_json_parse (decrypted, -1) : NULL;
      g_assert_true (!decrypted || parsed);
    }
}

static void
test_wrapped_key_needs_key_and_context (void)
{
  g_autofree char *wrapped = kassa_secret_key_wrap_key (&first_key, "context", &second_key);
  KassaSecretKey key;

  g_assert_false (kassa_secret_key_unwrap_key (&second_key, "context", wrapped, &key));
  g_assert_false (kassa_secret_key_unwrap_key (&first_key, "other", wrapped, &key));
  g_assert_false (kassa_secret_key_unwrap_key (&first_key, "context", NULL, &key));
  g_assert_true (kassa_secret_key_unwrap_key (&first_key, "context", wrapped, &key));
  g_assert_cmpmem (&key, sizeof key, &second_key, sizeof second_key);
}

/* A change to any of these values locks users out. */
static void
test_known_answers (void)
{
  g_autoptr (KassaCodec) codec = kassa_codec_new (BOOK, &first_key);
  g_autofree char *ciphertext = encrypt_value (codec, "booking", RECORD, "note", "\"Lunch\"");
  g_auto (KassaPasswordKeys) keys = { 0 };

  g_assert_cmpstr (ciphertext, ==, "\"kgIv6cP/CwNegRGtZ0xykSDZ5/YpnQaSmjFPya/GuDvrpYbt4WcC84u+w4GdPrfK\"");
  g_unsetenv ("KASSA_TEST_FAST_KDF");
  g_assert_true (kassa_password_keys_derive (&keys, "Ann@Example.org", "Gru\xcc\x88n und blau"));
  g_assert_cmpstr (keys.login_secret, ==, "Kassa1-fdibQpuWga06TNlUV3BSwQlG-NseGc7ARO2AHmpPm90");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  kassa_crypto_init ();
  g_test_add_func ("/crypto/value-is-bound-to-its-address", test_value_is_bound_to_its_address);
  g_test_add_func ("/crypto/equal-values-have-equal-ciphertexts", test_equal_values_have_equal_ciphertexts);
  g_test_add_func ("/crypto/length-hides-amounts", test_length_hides_amounts);
  g_test_add_func ("/crypto/derived-ids-are-permuted", test_derived_ids_are_permuted);
  g_test_add_func ("/crypto/plaintext-does-not-pass", test_plaintext_does_not_pass);
  g_test_add_func ("/crypto/mutated-answers-stay-json", test_mutated_answers_stay_json);
  g_test_add_func ("/crypto/wrapped-key-needs-key-and-context", test_wrapped_key_needs_key_and_context);
  g_test_add_func ("/crypto/known-answers", test_known_answers);
  return g_test_run ();
}
