#include "model/kassa-keywords.h"

#include "model/kassa-text.h"

/* A keyword of at least this length also matches the start or the end of a compound word. */
#define MIN_AFFIX_LENGTH 6
#define MAX_KEYWORD_LENGTH 24

typedef struct
{
  const KassaSubject *subject;
  gsize length;
} Match;

/* clang-format off */
static const KassaSubject subjects[] = {
  { "groceries", "green",
    "groceries grocery grocer food foods supermarket supermarkt supermarche supermercado supermercato "
    "hypermarket lebensmittel boodschappen alimentation alimentacion alimentari epicerie livsmedel "
    "dagligvarer bioladen biomarkt naturkost hofladen feinkost getranke getraenke wochenmarkt frischemarkt "
    "farmersmarket farmshop foodmarket minimarket produce deli butcher metzgerei fleischerei boucherie "
    "slagerij carniceria macelleria fruteria obst albertheijn albertsons alcampo aldi alnatura asda auchan "
    "biedronka billa carrefour coles colruyt conad coop costco delhaize denns edeka esselunga foodlion "
    "franprix globus hemkop hofer ica instacart intermarche jumbo kaufland kroger leclerc lidl loblaws "
    "meijer mercadona migros monoprix morrisons netto norma ocado penny publix rewe safeway sainsbury "
    "sobeys spar tegut tesco traderjoe waitrose walmart wegmans wholefoods woolworths zabka einkauf "
    "einkaufe bashas basko bonpreu budgens caprabo citymarket condis continente costcutter dekamarkt "
    "dunnes ekoplaza eroski eurospar eurospin famila farmfoods feneberg foodland fredmeyer gianteagle "
    "grandfrais hannaford harristeeter heb hoogvliet hyvee iga jewelosco leaderprice londis marktkauf "
    "mpreis nahkauf naturalia biocoop nettorama nisa picard pigglywiggly pingodoce poiesz raleys rema "
    "savealot schnucks shoprite sprouts stopshop superu hyperu supervalu unimarkt vomar vons wasgau willys "
    "winco winndixie" },
  { "groceries", "green",
    "bakery baeckerei backerei backhaus backstube boulangerie bakkerij panaderia panificio bread backer "
    "baecker backwerk ditsch kamps bagel bagels brioche cupcake cupcakes donut donuts doughnut doughnuts "
    "cookies pastry pasticceria padaria pretzel brezel landbrot krispykreme cinnabon marieblachere" },
  { "eating-out", "orange",
    "eatingout dining diningout essengehen uiteten restaurant ristorante trattoria osteria pizza pizzeria "
    "bistro brasserie grill sushi gasthaus gasthof gaststatte gaststaette wirtshaus brauhaus biergarten "
    "diner tavern taverna taqueria tacos noodle noodles ramen thai curry bbq steakhouse kitchen pub bar "
    "eetcafe creperie nando ausgehen goingout applebee benihana cantina carluccio cheesecakefactory chilis "
    "crackerbarrel dennys eatery flunch gastropub hansimgluck harvester hippopotamus ihop izakaya losteria "
    "olivegarden pancake pancakes prezzo redlobster restaurante roadhouse seafood smokehouse steak tapas "
    "vapiano wagamama wetherspoon weinstube zizzi" },
  { "eating-out", "orange",
    "takeaway takeout fastfood lunch burger kebab kebap doner doener imbiss kantine mensa snackbar chicken "
    "chipotle deliveroo domino doordash fiveguys grubhub justeat kfc lieferando mcdonald panera subway "
    "tacobell thuisbezorgd ubereats wendy wolt wings fishbar sandwich arby burrito chickfila culver "
    "dairyqueen falafel febo firehousesubs friterie hardee innout itsu jerseymike jimmyjohn littlecaesars "
    "nordsee pandaexpress papajohn popeyes qdoba shakeshack subs sweetgreen taco whataburger wingstop "
    "zaxby" },
  { "coffee", "orange",
    "coffee cafe caffe kaffee koffie espresso roasters eiscafe konditorei patisserie starbucks dunkin "
    "timhortons greggs pret tearoom rosterei barista boba bubbletea caffenero cafes coffeehouse dutchbros "
    "gelateria gelato kaffeehaus peet smoothie teahouse" },
  { "shopping", "yellow",
    "shopping household haushalt electronics elektronik kaufhaus aliexpress amazon argos bestbuy currys "
    "dollartree dollargeneral ebay etsy hema mediamarkt poundland saturn target tchibo temu coolblue darty "
    "euronics familydollar fnac galeria gifi homebargains johnlewis kohl macy tedi wayfair woolworth" },
  { "shopping", "yellow",
    "drogerie drugstore toiletries dm kruidvat rossmann superdrug etos budni budnikowsky bipa trekpleister" },
  { "clothing", "pink",
    "clothing clothes apparel fashion kleidung bekleidung mode modehaus kleding vetements ropa "
    "abbigliamento shoes schuhe schuhhaus schoenen chaussures boutique outfitters adidas asos bershka "
    "deichmann footlocker hm nike oldnavy primark tjmaxx tkmaxx uniqlo vinted zalando zara menswear jeans "
    "abercrombie americaneagle ariat bananarepublic benetton bonprix breuninger burlington calzedonia "
    "celio cecil clarks ernsting fatface gerryweber gemo hollister hugoboss hunkemoller intimissimi "
    "jackjones jcrew kiabi kik lacoste lahalle lingerie lululemon mango massimodutti matalan newlook "
    "newyorker nkd nordstrom orsay peacocks penneys pimkie promod pullbear riverisland shein skechers "
    "snipes soliver stradivarius superdry takko tomtailor tommyhilfiger urbanoutfitters veromoda wibra "
    "womenswear zeeman" },
  { "housing", "blue",
    "housing home rent landlord apartments lettings property wohnen wohnung miete hausgeld hausverwaltung "
    "wohnungsbau immobilien nebenkosten huur loyer logement alquiler affitto hyra counciltax grundsteuer "
    "hoa" },
  { "utilities", "yellow",
    "utilities utility electric electricity energy power water sewer heating strom wasser heizung energie "
    "stadtwerke erdgas abfall electricite eau luz agua energia britishgas edf enbw enel engie eon eneco "
    "iberdrola vattenfall bordgais dukeenergy essent lichtblick ovo scottishpower veolia vitens yello" },
  { "repairs", "orange",
    "repairs repair maintenance hardware diy homeimprovement furniture plumbing reparatur baumarkt mobel "
    "moebel mobelhaus moebelhaus bricolage bouwmarkt ferreteria bauhaus homedepot hornbach ikea "
    "leroymerlin lowe menards obi screwfix toom wickes acehardware bricomarche bricorama castorama gamma "
    "hagebau hagebaumarkt harborfreight hellweg homebase hubo karwei lapeyre mrbricolage toolstation "
    "truevalue weldom woodies" },
  { "garden", "green",
    "garden gardening garten gartencenter gartnerei gaertnerei jardin jardinerie tuincentrum dehner" },
  { "phone", "teal",
    "phone internet mobile broadband wireless telecom telefon telephone handy mobilfunk glasfaser comcast "
    "congstar kpn movistar o2 swisscom telefonica telekom verizon vodafone xfinity ziggo bouygues giffgaff "
    "sfr tmobile virginmedia" },
  { "subscriptions", "purple",
    "subscription streaming abo abos abonnement software audible dazn deezer disneyplus dropbox hulu "
    "icloud netflix patreon amazonprime spotify youtube adobe canalplus crunchyroll hbo paramount "
    "videoland" },
  { "transport", "purple",
    "transport transportation transit commute rail railway trains metro bus taxi cab nahverkehr verkehr "
    "verkehrsbetriebe verkehrsverbund fahrkarte bahn deutschlandticket vervoer amtrak bvg flixbus hvv lyft "
    "mvg obb ratp renfe sbb sncf tfl trainline trenitalia uber mobilitat mobilitaet arriva citybike "
    "freenow leapcard irishrail navigo ovchipkaart ovpay stagecoach" },
  { "car", "blue",
    "car auto automotive vehicle kfz voiture coche parking parken parkhaus parkeren toll maut peage tires "
    "tyres reifen autohaus werkstatt carwash waschstrasse motors adac autozone easypark halfords" },
  { "fuel", "red",
    "fuel petrol gasoline gasstation tanken tankstelle benzin sprit carburant essence gasolina brandstof "
    "agip aral bp chevron circlek esso exxon exxonmobil omv repsol shell sunoco texaco totalenergies "
    "applegreen avia citgo conoco kwiktrip maxol phillips66 petroleum q8 quiktrip racetrac sheetz speedway "
    "tamoil tinq valero wawa" },
  { "travel", "teal",
    "travel vacation holiday holidays urlaub reise reisen vakantie vacances voyage viajes hotel hostel "
    "motel resort camping airline airways flights flughafen ferienwohnung airbnb bookingcom easyjet "
    "eurowings expedia hertz hilton klm lufthansa marriott ryanair sixt tui inn lodge trips accor "
    "aerlingus bestwestern campanile doubletree hyatt ibis kyriad mercure motelone novotel premierinn "
    "radisson ramada sheraton steigenberger suites transavia travelodge wyndham vrbo" },
  { "health", "red",
    "health healthcare medical medicine doctor dentist dental clinic hospital pharmacy chemist optician "
    "physio gesundheit arzt zahnarzt hausarzt praxis klinik apotheke optik optiker apotheek tandarts sante "
    "pharmacie farmacia salud apotek boots cvs fielmann riteaid specsavers walgreens benu docmorris "
    "parapharmacie" },
  { "health", "red",
    "hair haircut barber barbers beauty nails salon personalcare friseur kosmetik coiffeur peluqueria "
    "barbershop frisor greatclips hairdresser hairdressing klier supercuts sportclips dessange" },
  { "sport", "teal",
    "sport sports fitness gym yoga swimming climbing sportverein schwimmbad turnverein basicfit decathlon "
    "mcfit puregym" },
  { "insurance", "blue",
    "insurance versicherung krankenkasse haftpflicht verzekering assurance mutuelle seguros assicurazione "
    "allianz aviva axa debeka ergo geico generali huk statefarm" },
  { "children", "yellow",
    "children child kids baby childcare daycare toys kinder kita kindergarten spielwaren spielzeug "
    "kinderopvang enfants creche smyths" },
  { "pets", "orange",
    "pet pets vet veterinary animal haustier tierarzt tierarztpraxis tierklinik tierbedarf dierenarts "
    "veterinaire fressnapf petco petsmart chewy zooplus dog hund katze jollyes maxizoo petsathome petvalu "
    "zoofachmarkt" },
  { "education", "blue",
    "education school tuition university college bildung schule" },
  { "education", "blue",
    "books bookshop bookstore bucher buecher buchhandlung librairie boekhandel hugendubel thalia "
    "waterstones barnesnoble booksellers bruna libris osiander whsmith" },
  { "leisure", "purple",
    "leisure entertainment fun hobby hobbies games movies cinema theater theatre museum bowling freizeit "
    "unterhaltung kino kultur loisirs ocio bioscoop cinemaxx cineplex eventim nintendo odeon playstation "
    "steam ticketmaster amc cgr cinemas cinemark cinestar cineworld cinepolis gaumont kinepolis kinopolis "
    "lichtspiele pathe theaters theatres uci ugc" },
  { "music", "pink",
    "music musik musique concert konzert bandcamp thomann" },
  { "gifts", "pink",
    "gift gifts presents charity donation giving florist flowers geschenk spende blumen cadeau cadeaux "
    "regalos bloemen fleuriste fleurop unicef" },
  { "savings", "green",
    "savings saving investment emergencyfund retirement sparen sparplan rucklage ruecklage epargne ahorro" },
  { "loan", "red",
    "loan loans mortgage debt fee fees kredit darlehen hypothek tilgung gebuhr gebuehr kontofuhrung "
    "kontofuehrung hypotheek frais carloan carpayment autokredit autorate" },
  { "salary", "green",
    "salary wages payroll paycheck gehalt lohn bezuge bezuege salaris salaire nomina stipendio" },
  { "income", "teal",
    "income interest dividend einnahmen einkommen zinsen inkomen revenus ingresos" },
  { "cash", "green",
    "cash atm bargeld geldautomat especes efectivo" },
};
/* clang-format on */

/* Keyword → KassaSubject. */
static GHashTable *
get_keyword_table (void)
{
  static GHashTable *table;

  if (g_once_init_enter_pointer (&table))
    {
      GHashTable *filled = g_hash_table_new (g_str_hash, g_str_equal);

      for (guint i = 0; i < G_N_ELEMENTS (subjects); i++)
        {
          g_autofree char **keywords = g_strsplit (subjects[i].keywords, " ", -1);

          for (char **keyword = keywords; *keyword; keyword++)
            g_hash_table_insert (filled, *keyword, (gpointer) &subjects[i]);
        }
      g_once_init_leave_pointer (&table, filled);
    }
  return table;
}

/* Looks up the concatenation of `head` and `tail`, if it is longer than `match`. */
static void
update_match (Match *match, const char *head, gsize head_length, const char *tail, gsize tail_length)
{
  char keyword[MAX_KEYWORD_LENGTH + 1];
  gsize length = head_length + tail_length;

  if (length <= match->length || length > MAX_KEYWORD_LENGTH)
    return;
  memcpy (keyword, head, head_length);
  memcpy (keyword + head_length, tail, tail_length);
  keyword[length] = '\0';

  const KassaSubject *subject = g_hash_table_lookup (get_keyword_table (), keyword);
  if (subject)
    *match = (Match){ subject, length };
}

const KassaSubject *
kassa_keywords_find_subject (const char *folded)
{
  Match match = { NULL };
  const char *previous = "";
  gsize previous_length = 0, length;

  for (const char *word = folded; (word = kassa_text_find_word (word, &length)); word += length)
    {
      update_match (&match, previous, previous_length, word, length);
      update_match (&match, "", 0, word, length);
      for (gsize affix = MIN_AFFIX_LENGTH; affix < MIN (length, MAX_KEYWORD_LENGTH); affix++)
        {
          update_match (&match, "", 0, word, affix);
          update_match (&match, "", 0, word + length - affix, affix);
        }
      previous = word;
      previous_length = length;
    }
  return match.subject;
}

const char *
kassa_keywords_get_default_icon (const char *name)
{
  g_autofree char *folded = kassa_text_fold_for_search (name);
  const KassaSubject *subject = kassa_keywords_find_subject (folded);

  return subject ? subject->icon : NULL;
}

const char *
kassa_keywords_get_default_color (const char *name)
{
  static const char *const colors[] = {
    "blue", "teal", "green", "yellow", "orange", "red", "pink", "purple"
  };
  g_autofree char *folded = kassa_text_fold_for_search (name);
  const KassaSubject *subject = kassa_keywords_find_subject (folded);

  return subject ? subject->color : colors[g_str_hash (folded) % G_N_ELEMENTS (colors)];
}
