import {
  dash,
  either,
  endsOrPrecedes,
  exact,
  glued,
  like,
  maybe,
  oneToTwelve,
  patternsOf,
  shape,
  word,
} from "./pieces.js";

const time = patternsOf("TIME");

const hour = word(`${oneToTwelve} 1 2 3 4 5 6 7 8 9 10 11 12`);
const clock = like(
  /([01]?\d|2[0-4]):[0-5]\d(:[0-5]\d(\.\d+)?)?/,
  shape("d:dd dd:dd d:dd:dd dd:dd:dd dd:dd:dd.ddd"),
);
const dotted = like(/([01]?\d|2[0-3])\.[0-5]\d/, shape("d.dd dd.dd"));
/** Any of these, or none, between the hours and the minutes. */
const reading = like(
  /([01]?\d|2[0-3])([:.]?[0-5]\d(:[0-5]\d)?)?/,
  shape("d dd ddd dddd d:dd dd:dd d.dd dd.dd d:dd:dd dd:dd:dd"),
);
const half = word("am pm a.m. p.m. a.m p.m");
const zones =
  exact(`UTC GMT BST CET CEST EET WET MSK IST SGT HKT JST KST AEST AEDT AWST NZST NZDT SAST
  WAT EAT GST BRT ET EST EDT CT CST CDT MT MST MDT PT PST PDT Eastern Central Pacific utc gmt est pst`);
const zone = maybe(zones);
const oClock = word("o'clock o’clock oclock");
const minutes = either(
  [word("fifteen thirty")],
  [word("forty twenty"), maybe(exact("-")), word("five")],
);
const cue = word("at until till til by around from before after");
/** What may follow a bare hour, where a count would have its noun. */
const afterHour =
  word(`. , ! ? ; ) and or on tomorrow today tonight sharp then if so but every each this
  next instead for with please`);
/** "Stands at 8" and "left school at 12" are no times. */
const level = [
  word(`stands stood standing priced valued rated set capped sits trading traded look
  looked school married died aged`),
  word("at"),
];

export const times = [
  ...time([either([reading], [hour], [hour, minutes]), half, zone]),
  ...time([reading, maybe(half), glued(dash), reading, half, zone]),
  ...time([either([clock, dash, clock], [glued(dotted), dash, dotted, word("h hrs")]), zone]),
  ...time([reading], {
    followed_by: [word("to and or until till"), reading, half],
    not_preceded_by: { IS_TITLE: true, IS_SENT_START: false },
  }),
  ...time([clock, maybe(word("hrs h")), zone], {
    not_preceded_by: either(
      [
        exact(`Genesis Exodus Leviticus Deuteronomy Psalm Psalms Proverbs Isaiah Jeremiah
      Matthew Mark Luke John Acts Romans Corinthians Galatians Ephesians Philippians Hebrews Revelation
      Quran Surah verse ratio scale odds in won lost score`),
      ],
      [word("ratio scale time odds score pace"), word("of")],
    ),
    not_followed_by: word("ratio scale mix split pace"),
  }),
  ...time([clock], { preceded_by: [word("check sign log -"), word("in")] }),
  ...time([reading, zones], { not_followed_by: { IS_TITLE: true } }),
  ...time([like(/([01]\d|2[0-3])[.:]?[0-5]\d/, shape("dddd dd.dd")), word("hrs hours h"), zone], {
    preceded_by: cue,
  }),
  ...time([like(/0\d[0-5]\d/, shape("dddd")), word("hrs hours"), zone]),
  ...time([
    like(/([01]?\d|2[0-3])(h[0-5]\d|[.:]?[0-5]\d(hrs|z)|:[0-5]\dh|([.:][0-5]\d)?(ish|[ap]m))/i, {
      IS_ALPHA: false,
      IS_PUNCT: false,
      LIKE_NUM: false,
    }),
    zone,
  ]),
  ...time([like(/([01]?\d|2[0-3])h/, shape("dx ddx"))], { preceded_by: word("at until from") }),
  ...time([hour, either([oClock], [word("o"), exact("' ’"), word("clock")]), zone]),
  ...time(
    [
      either([hour, maybe(oClock)], [clock], [dotted]),
      either(
        [word("in"), word("the"), word("morning afternoon evening")],
        [word("at"), word("night")],
      ),
    ],
    { preceded_by: word("at until till by around from before after about was is 's ’s") },
  ),
  ...time([maybe(word("12 twelve 12:00")), word("noon midday midnight"), zone], {
    not_followed_by: exact("Oil Express Sun Library Cowboy"),
  }),
  ...time([
    word("half quarter five ten twenty 5 10 20 25"),
    maybe(exact("-")),
    word("past"),
    hour,
    maybe(half),
  ]),
  ...time([word("quarter"), word("to after"), hour, maybe(half)]),
  ...time([word("twenty"), maybe(exact("-")), word("five"), word("past to"), hour]),
  ...time(
    [either([word("five ten twenty"), word("to"), hour], [word("half"), hour], [hour, minutes])],
    { preceded_by: word("at until till by"), ...endsOrPrecedes(afterHour) },
  ),
  ...time([dotted], {
    preceded_by: word("at until till"),
    not_preceded_by: level,
    ...endsOrPrecedes({
      LOWER: {
        REGEX: "^([.,!?;)]|and|or|on|in|to\\w*|from|sharp|then|if|so|but|every|this|next)$",
      },
    }),
  }),
  ...time([hour], {
    preceded_by: word("at until till til"),
    not_preceded_by: level,
    ...endsOrPrecedes(afterHour),
  }),
];
