import {
  dash,
  digits,
  either,
  endsOrPrecedes,
  exact,
  figure,
  glued,
  like,
  maybe,
  optional,
  patternsOf,
  shape,
  spelt,
  word,
} from "./pieces.js";

const date = patternsOf("DATE");

const plainMonths = "january february july september october november december";
const shortMonths = "jan feb mar apr jun jul aug sep sept oct nov dec";
/** @type {(list: string) => string} */
const withStops = (list) => `${list} ${list.replace(/\w+/g, "$&.")}`;
const anyMonth = word(`${plainMonths} march april may june august ${withStops(shortMonths)}`);
/** In lower case these are verbs. */
const month = { ...anyMonth, TEXT: { NOT_IN: ["may", "march", "mar"] } };

const fullWeekdays = "monday tuesday wednesday thursday friday saturday sunday";
const shortWeekdays = "mon tue tues wed weds thu thur thurs fri sat sun";
const weekday = {
  ...word(`${fullWeekdays} ${withStops(shortWeekdays)}`),
  TEXT: { NOT_IN: ["sat", "sun", "wed", "sat.", "sun."] },
};

const day = like(/(0?[1-9]|[12]\d|3[01])(st|nd|rd|th)?/i, shape("d dd dxx ddxx dXX ddXX"));
const ordinal = like(/([1-9]|[12]\d|3[01])(st|nd|rd|th)/, shape("dxx ddxx"));
const speltDay = either([
  optional(word("twenty thirty"), maybe(exact("-"))),
  word(`first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth
    fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth thirtieth`),
]);
const year = like(/1\d{3}|20\d\d/, shape("dddd"));
const yearOrShort = like(/1\d{3}|20\d\d|['’]\d\d/, shape("dddd 'dd ’dd"));
const modernYear = like(/19\d\d|20[0-4]\d/, shape("dddd"));
/** A round number is more likely a count. */
const unroundYear = like(/(1[4-9]|20)(?!00|50)\d\d/, shape("dddd"));
const comma = maybe(exact(","));
const the = maybe(word("the"));
const season = word("spring summer autumn fall winter");

/** What makes a number a count or a measure. */
const measure = word(`people men women children staff feet ft m km kg g mg ml mm cm lb lbs miles
  metres meters litres liters tonnes tons acres hours hrs minutes seconds days weeks years words pages
  times units items points votes calories kcal rpm mah mhz hz kw watts mb gb px pixels steps copies
  seats square sq x × more other different`);
/** What makes a number a name. */
const numbered =
  word(`room flight no no. number # page pages p. pp. line port code pin ext ext. suite
  unit apartment flat box route bus model version build windows office server error order invoice
  ticket issue iso rfc rtx gtx form section rule id postcode x × score scored`);
const timeCue = word(`in since until till by from of before after during through between early late
  mid every each around for to and or`);

const dayAndMonth = [
  ...date([
    optional(weekday, comma),
    either([month, the, day], [day, month], [the, day, word("of"), month]),
    optional(comma, yearOrShort),
  ]),
  ...date(
    [either([month, day, dash, day], [day, word("- – & and"), day, month]), optional(comma, year)],
    { not_preceded_by: word("between") },
  ),
  ...date([day, word("to"), day, month, maybe(year)], { preceded_by: word("from") }),
  ...date([the, speltDay, word("of"), month, optional(comma, year)]),
  ...date([month, the, speltDay], endsOrPrecedes(word(". , ! ? ; at in and or this next"))),
  ...date([either([ordinal, maybe(word("of")), anyMonth], [anyMonth, ordinal]), maybe(year)]),
  ...date([maybe(day), anyMonth, modernYear]),
  ...date([day, anyMonth], { preceded_by: word("on by until from") }),
  ...date([month, maybe(word(", of")), yearOrShort], { not_followed_by: measure }),
  ...date([year, month, day]),
  ...date([weekday, comma, the, ordinal]),
  ...date([word("the"), ordinal], {
    preceded_by: word("on by until till before after from since for"),
    ...endsOrPrecedes(word(". , ! ? ; ) at and or to if so but then instead please")),
  }),
];

const [dd, mm] = ["(0?[1-9]|[12]\\d|3[01])", "(0?[1-9]|1[0-2])"];
/** @type {(source: string) => import("./pieces.js").Token} */
const numeric = (source) =>
  like(new RegExp(source), {
    IS_ALPHA: false,
    IS_PUNCT: false,
    LENGTH: { ">=": 3 },
    IS_LOWER: false,
  });
const dayCue = word("on by until till due dated from before since expires date");
const hyphen = glued(exact("-"));
const slash = glued(exact("- / ."));
const fullYear = "(1[89]|20)\\d\\d";

const inFigures = [
  ...date(
    [
      optional(weekday, comma),
      numeric(
        [
          `(${dd}[/-]${mm}|${mm}[/-]${dd})[/-](1[89]|20)?\\d\\d`,
          `${dd}\\.${mm}\\.${fullYear}`,
          `${mm}\\.${dd}\\.${fullYear}`,
          `${fullYear}[/-]${mm}[/-]${dd}`,
          `${fullYear}\\.\\d\\d\\.\\d\\d`,
          `${mm}/${fullYear}`,
          "(19|20)\\d\\d/(19|20)?\\d\\d",
        ].join("|"),
      ),
    ],
    { not_preceded_by: word("version v release build code number no. # ref") },
  ),
  // These could as well be a fraction, or a version.
  ...date([numeric(`${dd}/${mm}|${mm}/${dd}|${dd}\\.(0[1-9]|1[0-2])\\.\\d\\d`)], {
    preceded_by: dayCue,
    not_followed_by: word("of cup cups inch tsp tbsp a an the support care duty"),
  }),
  ...date([weekday, comma, numeric(`${dd}/${mm}|${mm}/${dd}`)]),
  ...date([
    glued(digits(1, 2)),
    hyphen,
    either([glued(digits(1, 2)), hyphen, modernYear], [like(/\d-(19|20)\d\d/, shape("d-dddd"))]),
  ]),
  ...date([glued(modernYear), hyphen, glued(digits(1, 2)), hyphen, like(/\d\d?(T[\d:.]+Z?)?/)]),
  ...date([glued(day), slash, anyMonth, optional(slash, digits(2, 4))]),
  ...date([glued(month), slash, digits(2, 4), optional(slash, year)]),
  ...date([
    like(
      new RegExp(
        `\\d\\d?-?(${shortMonths.replaceAll(" ", "|")})(-?\\d{2,4})?|fy\\d\\d(\\d\\d)?(/\\d\\d)?|(mid|pre|post)-((19|20)\\d\\ds?|${plainMonths.replaceAll(" ", "|")}|march|april|may|june|august)`,
        "i",
      ),
      { IS_ALPHA: false, IS_PUNCT: false, LIKE_NUM: false },
    ),
  ]),
];

const years = [
  ...date([year], {
    preceded_by: word("in since until till circa during year"),
    not_followed_by: measure,
  }),
  ...date([like(/1[6-9]\d[1-9]|19\d\d|20\d\d/, shape("dddd"))], {
    preceded_by: timeCue,
    ...endsOrPrecedes(word(". , ; : ! ? ) and or to when but the")),
  }),
  ...date([like(/19[1-9]\d|20(0[1-9]|[1-3]\d)/, shape("dddd"))], {
    not_preceded_by: either([numbered, optional(word("is :"))]),
    not_followed_by: either(
      [measure],
      [
        { IS_TITLE: true },
        word("street st st. avenue ave ave. road rd drive lane way boulevard blvd"),
      ],
    ),
  }),
  ...date([glued(modernYear), glued(dash), like(/(19|20)?\d\d/, shape("dd dddd"))], {
    not_followed_by: measure,
    not_preceded_by: numbered,
  }),
  ...date([unroundYear, dash, either([year], [digits(2, 2)])], {
    not_followed_by: measure,
    not_preceded_by: numbered,
  }),
  ...date([unroundYear], {
    preceded_by: word("from between around years of by to and –"),
    not_followed_by: measure,
  }),
  ...date([like(/(1\d|20)\d0['’]?s|['’]\d0s/, shape("ddddx dddd'x dddd’x 'ddx ’ddx"))]),
  ...date([like(/\d0['’]?s/, shape("ddx dd'x dd’x"))], {
    preceded_by: [word("in since from of"), word("the")],
    ...endsOrPrecedes(word(". , and when")),
  }),
  ...date(
    [
      either([word("q1 q2 q3 q4 h1 h2 fy fiscal early late mid")], [season]),
      maybe(word("of -")),
      yearOrShort,
    ],
    { not_followed_by: measure },
  ),
  ...date([word("q1 q2 q3 q4")], { preceded_by: word("in by for until of during") }),
  ...date([word("first second third fourth last"), word("quarter half"), word("of"), year]),
  ...date([
    either([ordinal], [word("fifteenth sixteenth seventeenth eighteenth nineteenth twentieth")]),
    maybe(exact("-")),
    word("century"),
    maybe(exact("BC BCE AD CE")),
  ]),
  ...date([figure, exact("BC BCE AD CE B.C. A.D.")]),
  ...date([exact("AD A.D."), digits(1, 4)]),
];

const namedDays = [
  ...date([word(`${fullWeekdays} ${fullWeekdays.replace(/\w+/g, "$&s")}`)], {
    not_followed_by: exact("Times Telegraph Mirror Express Herald Addams"),
  }),
  ...date(
    [exact("Mon Tue Tues Wed Weds Thu Thur Thurs Fri Tue. Tues. Thu. Thurs. Fri. tues thurs fri")],
    {
      not_followed_by: { IS_TITLE: true },
    },
  ),
  ...date([word(shortWeekdays)], {
    preceded_by: word("on by until till"),
    ...endsOrPrecedes(word(". , ! ? at and or morning afternoon evening night")),
  }),
  ...date([glued(weekday), dash, weekday]),
  ...date([word("today tomorrow yesterday tonight tmrw")], {
    not_preceded_by: exact("USA India Russia Psychology"),
  }),
  ...date([word("the"), word("day"), word("after before"), word("tomorrow yesterday")]),
  ...date(
    [
      word("last next this"),
      maybe(word("coming past")),
      either([weekday], [month], [season], [word("week weekend month quarter year")]),
    ],
    { not_preceded_by: word("the my his her our their your its") },
  ),
  ...date([
    either(
      [figure],
      [spelt],
      [word("a an"), maybe(word("few"))],
      [word("a"), word("couple"), word("of")],
    ),
    word("day days week weeks fortnight month months year years decade decades"),
    word("ago"),
  ]),
];

const nameLike = exact("March April May June August");
const monthsAlone = [
  ...date([word(plainMonths)], { not_followed_by: exact("Jones") }),
  ...date([word("early late mid"), maybe(exact("-")), month, maybe(year)]),
  ...date([month], {
    preceded_by: word("in since until till during"),
    not_followed_by: word("'s ’s"),
  }),
  ...date([nameLike], {
    preceded_by: word("by from of before after through between every each around for"),
    not_followed_by: { IS_TITLE: true, LENGTH: { ">": 1 } },
  }),
  ...date([nameLike], {
    preceded_by: [word("in from between of until"), month, word("and or to - –")],
  }),
  ...date([exact("March August")], {
    not_preceded_by: { IS_TITLE: true, IS_SENT_START: false },
    ...endsOrPrecedes(word(". , ; ) was is and or figures sales issue meeting")),
  }),
];

export const dates = [...dayAndMonth, ...inFigures, ...years, ...namedDays, ...monthsAlone];
