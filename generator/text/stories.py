"""Settings that make counts read like an exam question. All of them are invented."""

from random import Random

from msgspec import Struct


class Attribute(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    values: tuple[str, ...]


class Story(Struct, frozen=True, forbid_unknown_fields=True):
    """The words of one problem."""

    opening: str
    unit: str  # plural, as in "12 policies"
    classes: tuple[str, ...]
    attributes: tuple[Attribute, ...] = ()


class Setting(Struct, frozen=True):
    """Any first few classes, and any first few values of an attribute, make sense together."""

    who: str
    unit: str
    two_way: tuple[str, str]  # the target and its classes
    many_way: tuple[str, str]
    attributes: dict[str, str]
    measurement: tuple[str, int, int]  # a numeric attribute and its range
    amount: str  # a numeric outcome


SETTINGS = (
    Setting(
        "An actuary",
        "policies",
        ("whether a motor policy has a claim", "claim, no claim"),
        ("the type of claim on a motor policy", "collision, theft, glass, fire, flood"),
        {
            "Region": "North, South, East, West",
            "Vehicle": "Sedan, Truck, Van, Coupe",
            "Use": "Private, Business, Farm, Taxi",
            "Channel": "Broker, Online, Phone, Bank",
        },
        ("Driver age", 20, 70),
        "Claim cost",
    ),
    Setting(
        "A credit analyst",
        "loans",
        ("whether a loan defaults", "default, repaid"),
        ("how a loan ends", "repaid, default, refinanced, sold, settled"),
        {
            "Housing": "Owns, Rents, Family, Other",
            "Purpose": "Car, Home, Study, Travel",
            "Employment": "Salaried, Freelance, Retired, Student",
            "Branch": "City, Suburb, Town, Online",
        },
        ("Income", 20, 95),
        "Loss",
    ),
    Setting(
        "A telephone company",
        "customers",
        ("whether a customer leaves", "left, stayed"),
        ("what a customer does at renewal", "renewed, left, upgraded, downgraded, paused"),
        {
            "Contract": "Monthly, Annual, Prepaid, Two-year",
            "Payment": "Card, Transfer, Cash, Voucher",
            "Service": "Fibre, Mobile, Cable, Satellite",
            "Sign-up": "Store, Web, Phone, Partner",
        },
        ("Tenure", 2, 48),
        "Monthly spend",
    ),
    Setting(
        "A clinic",
        "patients",
        ("whether a patient has influenza", "flu, no flu"),
        ("a patient's diagnosis", "cold, flu, allergy, asthma, sinusitis"),
        {
            "Cough": "Dry, Wet, Absent, Nightly",
            "Fever": "High, Mild, Absent, Recurring",
            "Age group": "Adult, Child, Senior, Infant",
            "Season": "Winter, Spring, Autumn, Summer",
        },
        ("Pulse", 55, 110),
        "Days ill",
    ),
    Setting(
        "A life insurer",
        "policies",
        ("whether a policy lapses", "lapsed, in force"),
        ("a policy's status", "in force, lapsed, paid up, matured, converted"),
        {
            "Product": "Term, Whole life, Universal, Endowment",
            "Billing": "Monthly, Annual, Quarterly, Weekly",
            "Seller": "Agent, Direct, Bank, Employer",
            "Area": "Urban, Rural, Suburban, Overseas",
        },
        ("Issue age", 20, 65),
        "Years in force",
    ),
    Setting(
        "A card issuer",
        "payments",
        ("whether a payment is fraudulent", "fraud, genuine"),
        ("a payment's outcome", "cleared, declined, disputed, refunded, held"),
        {
            "Entry": "Chip, Online, Swipe, Keyed",
            "Time": "Day, Night, Evening, Dawn",
            "Merchant": "Retail, Travel, Fuel, Dining",
            "Card": "Credit, Debit, Prepaid, Corporate",
        },
        ("Amount", 10, 95),
        "Days to settle",
    ),
    Setting(
        "A quality engineer",
        "parts",
        ("whether a part passes inspection", "passed, failed"),
        ("the fault in a rejected part", "crack, dent, warp, scratch, rust"),
        {
            "Shift": "Day, Night, Evening, Weekend",
            "Material": "Steel, Brass, Copper, Zinc",
            "Process": "Cast, Forged, Milled, Pressed",
            "Supplier": "Local, Import, In-house, Salvage",
        },
        ("Heat", 40, 95),
        "Defects",
    ),
    Setting(
        "An ecologist",
        "seedlings",
        ("whether a seedling survives its first year", "survived, died"),
        ("the species of a seedling", "oak, pine, birch, maple, ash"),
        {
            "Soil": "Clay, Sand, Loam, Peat",
            "Light": "Sun, Shade, Dappled, Edge",
            "Slope": "North, South, East, West",
            "Site": "Valley, Ridge, Plain, Shore",
        },
        ("Altitude", 10, 90),
        "Height",
    ),
)

_OPENINGS = (
    "{who} is growing a {tree} tree to predict {target}.",
    "{who} uses a decision tree to predict {target}.",
    "{who} wants to predict {target}, and fits a {tree} tree.",
    "{who} is building a tree by hand to predict {target}.",
)


def tell(
    rng: Random, classes: int, values: tuple[int, ...] = (), setting: Setting | None = None
) -> Story:
    """A story with so many classes, and an attribute for each entry of `values` with that many.

    With no classes, the outcome is a number.
    """
    setting = setting or rng.choice(SETTINGS)
    target, names = setting.two_way if classes == 2 else setting.many_way
    target = target if classes else setting.amount.lower()
    tree = "classification" if classes else "regression"
    attributes = rng.sample(list(setting.attributes.items()), len(values))
    return Story(
        rng.choice(_OPENINGS).format(who=setting.who, target=target, tree=tree),
        setting.unit,
        tuple(names.split(", ")[:classes]),
        tuple(
            Attribute(name, tuple(choices.split(", ")[:count]))
            for (name, choices), count in zip(attributes, values, strict=True)
        ),
    )
