"""Generates a household's year of bank lines, and the following month, with the true category of each."""

import csv
import datetime
import random
from dataclasses import dataclass

SAVINGS = "Savings"  # the account, and the truth of a line that is a transfer to it

# Trade: visits a month, merchants in the history, chance that a visit is to a new merchant, median in cents.
TRADES = {
    "supermarket": (12, 5, 0.04, 3400),
    "bakery": (5, 3, 0.12, 560),
    "restaurant": (4, 12, 0.45, 4200),
    "fast_food": (3, 5, 0.25, 1300),
    "cafe": (4, 5, 0.25, 750),
    "fuel": (3, 4, 0.2, 6200),
    "pharmacy": (1, 2, 0.25, 1700),
    "clothes": (2, 6, 0.4, 5500),
    "doityourself": (1, 2, 0.3, 3800),
    "cinema": (1, 2, 0.4, 2600),
    "hotel": (0.5, 4, 0.9, 21000),
    "pet": (1, 2, 0.2, 3100),
    "hairdresser": (0.7, 2, 0.2, 3500),
    "books": (0.7, 2, 0.35, 2100),
}
CONTRACTS = {"rent": -98000, "energy": -8700, "phone": -3999, "insurance": -2450, "salary": 342000}

# For each trade and contract, in the order above, the categories that a household chooses from. "=2" is the
# choice at index 2.
CATEGORY_CHOICES = {
    "de": "Lebensmittel|Einkauf|Supermarkt;=0|=2;Restaurants|Ausgehen|Essen gehen;=2|Unterwegs;=2|=3;"
    "Auto|Tanken|Mobilität;Gesundheit|Apotheke & Arzt;Kleidung|Shopping|Klamotten;"
    "Haus & Garten|Haushalt|Anschaffungen;Freizeit|Spaß|=2;Urlaub|Reisen;Haustier|Bello|=8;"
    "Pflege|=6|Sonstiges;=9|Bildung;Miete|Wohnen;=14|Strom;Telefon|=15;Versicherungen|Fixkosten;"
    "Gehalt|Einnahmen",
    "en": "Groceries|Food|Weekly Shop;=0|=2;Restaurants|Going Out|Dining;=2|Lunches;=2|Coffee|Treats;"
    "Car|Gas|Getting Around;Health|Medical;Clothing|Shopping|Wardrobe;Home Improvement|House|DIY;"
    "Fun|Date Night|=2;Travel|Trips;Pets|Dog|=8;Personal Care|=6|Misc;=9|Books;Rent|Housing;=14|Bills;"
    "Phone|=15;Insurance|=15;Salary|Pay",
    "fr": "Courses|Alimentation;=0|=2;Restaurants|Sorties;=2|Déjeuners;=2|=3;Voiture|Essence;"
    "Santé|Médical;Vêtements|Shopping;Maison|Travaux;Loisirs|=2;Vacances|Voyages;Animaux|Chat;"
    "Soins|=6|Divers;=9|Culture;Loyer|Logement;=14|Factures;Téléphone|=15;Assurances|=15;Salaire|Revenus",
    "nl": "Boodschappen|Eten;=0|=2;Uit eten|Horeca;=2|Lunch;=2|=3;Auto|Vervoer;Zorg|Gezondheid;"
    "Kleding|Winkelen;Huis|Klussen;Uitjes|=2;Vakantie|Reizen;Huisdieren|Hond;Verzorging|=6|Overig;"
    "=9|Boeken;Huur|Wonen;=14|Vaste lasten;Telefoon|=15;Verzekeringen|=15;Salaris|Inkomen",
}

# For each trade, the names of independent businesses. {} is a surname or a place.
NAME_PATTERNS = {
    "de": "Frischemarkt {}|Nah und Gut {}|{} Feinkost;Bäckerei {}|{}s Backstube|Brothaus {};"
    "Gasthof {}|Trattoria {}|Zur Post {}|Ratskeller {};{} Döner|Imbiss {}|Asia Wok {};"
    "Café {}|Rösterei {}|{} Kaffeebar;Freie Tankstelle {}|Autohof {};{}-Apotheke|Apotheke am {}platz;"
    "Modehaus {}|{} Jeans;Baumarkt {}|Eisenwaren {};Kino {}|Filmpalast {};Hotel {}|Pension {};"
    "Zoo {}|Futterhaus {};Friseur {}|Salon {}|Haarstudio {};Buchhandlung {}|Bücherstube {}",
    "en": "{} Market|{} Grocery|{} Foods;{} Bakery|{} Bread Co;{} Grill|The {} Arms|{} Kitchen|Casa {};"
    "{} Burger|{} Fish Bar|{} Wings;{} Coffee|Cafe {}|{} Tea Room;{} Fuel|{} Service Stn;"
    "{} Pharmacy|{} Drug;{} Outfitters|{} Menswear;{} Hardware|{} Lumber;{} Cinema|{} Picturehouse;"
    "{} Hotel|{} Inn|{} Lodge;{} Pet Supply|{} Animal Feed;{} Barbers|{} Hair|Salon {};"
    "{} Books|{} Bookshop",
    "fr": "Epicerie {}|Primeur {};Boulangerie {}|Fournil {};Brasserie {}|Chez {}|Auberge {};"
    "Snack {}|{} Kebab;Café {}|Salon de thé {};Station {}|Relais {};Pharmacie {}|Phie {};"
    "Boutique {}|{} Prêt-à-porter;Brico {}|Quincaillerie {};Cinéma {}|Ciné {};Hôtel {}|Gîte {};"
    "Animalerie {};Coiffure {}|Salon {};Librairie {}",
    "nl": "Supermarkt {}|Toko {};Bakkerij {}|Bakker {};Restaurant {}|Eetcafé {}|Herberg {};"
    "Snackbar {}|Cafetaria {};Koffiehuis {}|Café {};Tankstation {};Apotheek {};{} Mode|Boetiek {};"
    "Bouwmarkt {}|IJzerhandel {};Bioscoop {}|Filmhuis {};Hotel {}|Pension {};Dierenwinkel {};"
    "Kapsalon {}|Kapper {};Boekhandel {}",
}


@dataclass(frozen=True)
class Region:
    language: str
    legal_form: str
    surnames: str
    cities: str
    card_texts: tuple  # (payee, text)
    debit_text: str
    contracts: str  # payee|text, in the order of CONTRACTS, and last the standing order to savings


REGIONS = {
    "de": Region(
        "de",
        "GmbH",
        "Albrecht Brandt Dietrich Engel Franke Graf Haas Jung Keller Lorenz Mayer Nowak Otto Pohl Roth "
        "Seidel Vogt",
        "Kassel Göttingen Fulda Marburg Erfurt",
        (
            ("{NAME}//{CITY}/DE", "{date:%Y-%m-%d}T12:{minute} Debitk.1 2029-12"),
            ("{name}", "Kartenzahlung girocard {name}/{city} {date:%d.%m.%Y} Folgenr. 02 ELV{reference}"),
            ("SumUp *{name}", "VISA Debitkartenumsatz vom {date:%d.%m.%Y} {city}"),
        ),
        "SEPA-Basislastschrift {text} EREF+{reference} MREF+M{store}",
        "Wohnbau Nordhessen eG|Whg 12 Miete;Städtische Werke AG|Abschlag Strom;"
        "Netcom Kassel|Rechnung Kundennr;Alte Leipziger|Beitrag Hausrat;Feinmechanik Ost AG|Lohn/Gehalt;"
        "Alex Winter|Dauerauftrag monatlich",
    ),
    "us": Region(
        "en",
        "LLC",
        "Abbott Baxter Carver Dalton Ellis Foster Griffin Harper Irving Jensen Keaton Lowell Mercer "
        "Nolan Porter",
        "Dayton Akron Toledo Canton Lima",
        (
            ("{NAME} #{store} {CITY} OH", "POS DEBIT {date:%m/%d} CARD 4412"),
            ("SQ *{NAME}", "PURCHASE AUTHORIZED ON {date:%m/%d} {CITY} OH S{reference}"),
            ("{NAME} {store}", "CHECKCARD {date:%m%d} {NAME} {CITY} OH {reference}"),
        ),
        "ACH {text} PPD ID: {reference}",
        "Maple Court Mgmt|WEB PMTS;AES Ohio|UTIL PYMT;Spectrum|AUTOPAY;Erie Ins|PREM;"
        "Midland Tool|DIR DEP;Recurring Xfer|TO XXXX8821",
    ),
    "gb": Region(
        "en",
        "Ltd",
        "Ashby Birch Cole Denton Eaves Frost Gale Holt Ives Kemp Lacey Marsh Noble Pike Rudd Swan Thorne",
        "Leeds York Ripon Otley Hull",
        (
            ("{NAME} {store}", "CARD PAYMENT TO {NAME} ON {date:%d-%m-%Y}"),
            ("ZETTLE_*{name}", "{city} GB CD 7719"),
            ("{NAME}", "4471 {date:%d%b%y} C {CITY} GB"),
        ),
        "DIRECT DEBIT {text} REF {reference}",
        "Dales Homes|FLAT 4;Octopus|A-77;Plusnet|BILL;Admiral|POLICY;Northern Mills|BGC;"
        "A Winter|STANDING ORDER",
    ),
    "fr": Region(
        "fr",
        "SARL",
        "Aubert Blanc Caron Dumas Fabre Giraud Huet Joly Lemoine Marchal Noel Perrin Renard Roux Vidal",
        "Nantes Angers Rennes Cholet Laval",
        (
            ("CB {NAME} {date:%d/%m}", "PAIEMENT PAR CARTE X4410 {CITY}"),
            ("{NAME} {CITY}", "CARTE {date:%d/%m/%y} CB*4410"),
            ("SUMUP *{NAME}", "FACTURE CARTE DU {date:%d%m%y}"),
        ),
        "PRLV SEPA {text} RUM {reference}",
        "Foncia|ECHEANCE;Ekwateur|MENSUALITE;Free Telecom|FACTURE;Maif|COTISATION;Ateliers Ouest|PAIE;"
        "M Alex Winter|VIR PERMANENT",
    ),
    "nl": Region(
        "nl",
        "B.V.",
        "Aalders Boer Claes Dekker Evers Groen Hoek Jansen Kok Maas Nijhof Post Smit Veen Wolters",
        "Zwolle Deventer Kampen Almelo Ede",
        (
            (
                "{name} {store} {CITY} NLD",
                "Pasvolgnr: 008 {date:%d-%m-%Y} 12:{minute} Transactie: {reference}",
            ),
            ("CCV*{name}", "BEA, Betaalpas NR:{reference} {CITY}"),
            ("{NAME}", "Betaalautomaat {date:%d-%m-%y} pasnr. 008 {city}"),
        ),
        "SEPA Incasso {text} Kenmerk {reference}",
        "DeltaWonen|Termijn;Greenchoice|Voorschot;Odido|Factuur;Univé|Premie;Oost Techniek|Loon;"
        "A Winter|Periodieke overboeking",
    ),
}


@dataclass(frozen=True)
class Merchant:
    name: str
    trade: str
    city: str
    store: int
    texts: tuple


@dataclass(frozen=True)
class Line:
    date: datetime.date
    payee: str
    text: str
    cents: int
    truth: str  # a category, or SAVINGS
    merchant: str


class GeneratedHousehold:
    """`chains` maps a trade to the names of real chains. Without it, all merchants are independent."""

    def __init__(self, seed, region="de", chains=None):
        self.random = random.Random(seed)
        self.region = REGIONS[region]
        self.chains = chains or {}
        self.name_patterns = dict(zip(TRADES, NAME_PATTERNS[self.region.language].split(";"), strict=True))
        rows = CATEGORY_CHOICES[self.region.language].split(";")
        chosen = [self.random.choice(choices.split("|")) for choices in rows]
        while any(choice.startswith("=") for choice in chosen):
            chosen = [chosen[int(choice[1:])] if choice.startswith("=") else choice for choice in chosen]
        self.categories = dict(zip([*TRADES, *CONTRACTS], chosen, strict=True))
        self.names, self.dated_amounts = set(), set()
        self.merchants = {
            trade: [self.create_merchant(trade) for _ in range(count)]
            for trade, (_, count, _, _) in TRADES.items()
        }
        self.month_start = (datetime.date.today().replace(day=1) - datetime.timedelta(days=1)).replace(day=1)
        self.history = [line for offset in range(-12, 0) for line in self.generate_month(offset)]

    def create_merchant(self, trade):
        """A chain in half of the cases. A quarter of the other names do not say the trade."""
        choose, surnames = self.random.choice, self.region.surnames.split()
        name = None
        while not name or name in self.names:
            if self.chains.get(trade) and self.random.random() < 0.5:
                name = choose(self.chains[trade])
            elif self.random.random() < 0.25:
                name = f"{choose(surnames)} {choose(surnames)} {self.region.legal_form}"
            else:
                name = choose(self.name_patterns[trade].split("|")).format(choose(surnames))
        self.names.add(name)
        city, store = choose(self.region.cities.split()), self.random.randrange(100, 9999)
        return Merchant(name, trade, city, store, choose(self.region.card_texts))

    def pick_date(self, month_offset, day=None):
        year, month = divmod(self.month_start.year * 12 + self.month_start.month - 1 + month_offset, 12)
        return datetime.date(year, month + 1, day or self.random.randint(1, 28))

    def generate_purchase(self, merchant, month_offset=0):
        """Its date and amount identify it. One purchase in 30 has another category than its trade."""
        date = self.pick_date(month_offset)
        cents = -round(TRADES[merchant.trade][3] * self.random.lognormvariate(0, 0.55))
        while (date, cents) in self.dated_amounts:
            cents -= 1
        self.dated_amounts.add((date, cents))
        values = {
            "name": merchant.name,
            "NAME": merchant.name.upper()[:22].strip(),
            "city": merchant.city,
            "CITY": merchant.city.upper(),
            "store": merchant.store,
            "date": date,
            "minute": self.random.randint(10, 59),
            "reference": self.random.randrange(10**7, 10**8),
        }
        payee, text = (template.format(**values) for template in merchant.texts)
        trade = self.random.choice(list(TRADES)) if self.random.random() < 1 / 30 else merchant.trade
        return Line(date, payee, text, cents, self.categories[trade], merchant.name)

    def generate_contract_lines(self, month_offset=0):
        terms = [(self.categories[name], cents) for name, cents in CONTRACTS.items()] + [(SAVINGS, -25000)]
        for index, (contract, (truth, cents)) in enumerate(
            zip(self.region.contracts.split(";"), terms, strict=True)
        ):
            payee, purpose = contract.split("|")
            reference = self.random.randrange(10**7, 10**8)
            text = self.region.debit_text.format(text=purpose, reference=reference, store=4000 + index)
            text = text if cents < 0 and truth != SAVINGS else f"{purpose} {reference}"
            yield Line(self.pick_date(month_offset, 1 + 4 * index), payee, text, cents, truth, payee)

    def generate_month(self, month_offset=0):
        """New merchants appear only in the month at offset 0."""
        lines = list(self.generate_contract_lines(month_offset))
        for trade, (visit_rate, _, novelty, _) in TRADES.items():
            known = self.merchants[trade]
            for _ in range(int(visit_rate + self.random.random())):
                if month_offset == 0 and self.random.random() < novelty:
                    merchant = self.create_merchant(trade)
                else:
                    merchant = self.random.choices(known, [1 / (rank + 1) for rank in range(len(known))])[0]
                lines.append(self.generate_purchase(merchant, month_offset))
        return sorted(lines, key=lambda line: line.date)

    def fill_book(self, run_cli, directory):
        """Makes a book with the history. `run_cli` runs kassa-cli and returns its JSON."""
        run_cli("init", "--currency", "EUR", "--name", "Home")
        run_cli("account", "add", "Giro")
        run_cli("account", "add", SAVINGS, "--kind=savings")
        for name in sorted(set(self.categories.values())):
            run_cli("category", name, *(["--income=yes"] if name == self.categories["salary"] else []))
        run_cli("import", write_statement(directory / "year.csv", self.history, True), "--account=Giro")
        for item in run_cli("review"):
            if item["kind"] == "uncategorized":
                run_cli("review", "accept", item["id"], "--transfer", SAVINGS)
        run_cli("review", "accept", "--all")


def write_statement(path, lines, has_categories=False):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["Date", "Payee", "Reference", "Amount", *(["Category"] if has_categories else [])])
        for line in lines:
            category = ["" if line.truth == SAVINGS else line.truth] if has_categories else []
            writer.writerow([line.date, line.payee, line.text, f"{line.cents / 100:.2f}", *category])
    return path
