# Model-written. Frames from which sentences are composed over every table. {} is a value, and {label} its column's.
openers: ["", "", "", "", "I need a {thing}", "I'm looking for a {thing}", "a {thing}", "find me a {thing}", "is there a {thing}",
  "any {thing}", "I want a {thing}", "show me a {thing}", "one", "something", "anything", "I'd like one", "we need a {thing}",
  "make it", "only", "do you have a {thing}", "can you find a {thing}", "it should be", "it has to be", "preferably", "what about one"]
joins: [" ", " ", ", ", " and ", ", and ", " but ", ". ", ", ideally "]
endings: ["", "", "", "", ".", ".", " please", ", please.", "?", " if possible", " would be good"]

number:
  leads: ["", "", "", "with ", "with {label} ", "with a {label} of ", "{label} ", "that has ", "that's ", "for ", "at "]
  is: ["{}", "{}", "{}", "{}", "{}", "exactly {}", "{} exactly", "precisely {}"]
  min: ["at least {}", "{} or more", "{} or above", "{} or higher", "{} or better", "{} and up", "{} and above", "{} and over",
    "{} or over", "{} plus", "{}+", "{} minimum", "minimum {}", "a minimum of {}", "min {}", "no less than {}", "no fewer than {}",
    "not less than {}", "no lower than {}", "not under {}", "not below {}", "nothing under {}", "nothing below {}",
    "nothing less than {}", "{} at least", "{} upwards", "from {} up", "starting at {}", "{} or greater", "no worse than {}"]
  over: ["more than {}", "over {}", "above {}", "higher than {}", "greater than {}", "better than {}", "in excess of {}",
    "exceeding {}", "upwards of {}", "> {}", "beyond {}", "anything over {}", "anything above {}"]
  max: ["at most {}", "{} or less", "{} or fewer", "{} or below", "{} or lower", "{} or under", "{} and under", "{} and below",
    "{} max", "{} maximum", "maximum {}", "a maximum of {}", "max {}", "up to {}", "no more than {}", "not more than {}",
    "no higher than {}", "not over {}", "not above {}", "nothing over {}", "nothing above {}", "nothing more than {}", "{} tops",
    "{} at most", "{} at the most", "within {}", "not exceeding {}", "capped at {}", "no greater than {}"]
  under: ["less than {}", "under {}", "below {}", "fewer than {}", "lower than {}", "< {}", "short of {}", "beneath {}",
    "anything under {}", "anything below {}"]
  between: ["between {} and {}", "between {} and {}", "from {} to {}", "{} to {}", "{}-{}", "in the {} to {} range",
    "anywhere from {} to {}", "somewhere between {} and {}"]
  low: ["the [lowest {label}]", "the [least {label}]", "the [fewest {label}]", "the [smallest {label}]", "[{label} as low as possible]",
    "[lowest {label}] first", "sorted by [{label}, low to high]", "in [ascending {label}] order", "[{label} from least to most]"]
  high: ["the [highest {label}]", "the [most {label}]", "the [greatest {label}]", "the [top {label}]", "[{label} as high as possible]",
    "[highest {label}] first", "sorted by [{label}, high to low]", "in [descending {label}] order", "[{label} from most to least]"]

time:
  is: ["at {}", "around {}", "at about {}"]
  min: ["{} or later", "at {} or later", "at {} or after", "no earlier than {}", "no sooner than {}", "not before {}", "from {}",
    "from {} onwards", "{} onwards", "{} at the earliest", "at {} at the earliest", "nothing before {}", "not until {}",
    "not earlier than {}", "from {} on"]
  over: ["after {}", "after {}", "later than {}", "sometime after {}", "any time after {}", "past {}", "just after {}"]
  max: ["by {}", "by {}", "{} or earlier", "at {} or before", "no later than {}", "not after {}", "not later than {}", "until {}",
    "by {} at the latest", "{} at the latest", "nothing after {}", "up to {}"]
  under: ["before {}", "before {}", "earlier than {}", "sometime before {}", "prior to {}", "ahead of {}", "sooner than {}"]
  between: ["between {} and {}", "between {} and {}", "from {} to {}", "{} to {}", "{}-{}", "any time from {} until {}",
    "sometime between {} and {}"]
  low: ["[as early as possible]", "[as soon as possible]", "[earliest]", "[first]", "[soonest]"]
  high: ["[as late as possible]", "[latest]", "[last]", "[as late as I can]"]

# The words before a value, by its column's label, where they are not the kind's.
leads:
  departure time: ["", "", "leaving ", "departing ", "that leaves ", "that departs ", "that goes ", "setting off ", "I want to leave ",
    "to leave ", "with a departure ", "going "]
  arrival time: ["arriving ", "that arrives ", "getting in ", "that gets in ", "that gets there ", "I need to arrive ",
    "I must be there ", "to get me there ", "with an arrival ", "due in "]
  entrance fee: ["", "", "costing ", "that costs ", "that charges ", "with entry ", "with admission ", "with tickets ", "for "]
  price: ["", "", "costing ", "that costs ", "priced ", "for ", "with a price ", "I can pay ", "I want to spend "]
  star rating: ["", "", "with ", "rated ", "that has ", "with a rating of "]
  travel time: ["", "that takes ", "taking ", "lasting ", "with a journey of "]

# {} is the value as the column's phrases put it ("in the north"), and {bare} the value alone.
category:
  is: ["{}", "{}", "{}", "that is {}", "that's {}", "only {}", "definitely {}", "nothing but {}", "why not {}", "maybe {}",
    "I don't mind {}", "I'd love {}", "it must be {}", "{} only", "only the {bare} ones", "just the {bare} ones"]
  not: ["not {}", "not {}", "that's not {}", "that isn't {}", "that is not {}", "but not {}", "just not {}", "nothing {}", "never {}",
    "anything but {bare}", "anything except {bare}", "any {label} except {bare}", "any {label} but {bare}", "except {}",
    "except for {bare}", "other than {bare}", "apart from {bare}", "aside from {bare}", "besides {bare}", "excluding {bare}",
    "exclude {bare}", "no {bare}", "non-{bare}", "without {bare}", "avoid {bare}", "avoiding {bare}", "skip {bare}",
    "leave out {bare}", "rule out {bare}", "filter out {bare}", "remove the {bare} ones", "bar {bare}", "minus {bare}",
    "I don't want {bare}", "I don't like {bare}", "I hate {bare}", "I'm not keen on {bare}", "it can't be {}", "it mustn't be {}",
    "it shouldn't be {}", "as long as it isn't {}", "so long as it's not {}", "I'd rather not {}", "steer clear of {bare}",
    "{bare} is out", "{bare} won't do", "{bare} is no good", "none {}", "unless it's {}",
    "I have a {bare} allergy", "I'm allergic to {bare}"]
  either: ["{} or {bare}", "{} or {bare}", "either {} or {bare}", "{} or else {bare}", "{}/{bare}", "{} or maybe {bare}",
    "{} or {bare}, either is fine"]
  neither: ["not {} or {bare}", "neither {} nor {bare}", "anything but {bare} or {bare}", "no {bare} and no {bare}",
    "except {bare} and {bare}"]
  also: ["{bare} too", "{bare} as well", "{bare} is fine too", "{bare} would also do", "{bare} also works", "or {bare}", "or {}",
    "or maybe {bare}", "plus {bare}", "add {bare}", "include {bare}", "also {bare}", "and {bare} too", "I'd also consider {bare}",
    "I'm open to {bare} as well", "throw in {bare}", "{bare} is another option", "widen it to {bare}", "or even {}",
    "we could do {bare} too", "{bare} would be ok as well", "I like {bare} too"]
phrases:
  area: ["in the {}", "in the {}", "in the {} of town", "on the {} side"]
  food type: ["{}", "{} food", "serving {}", "serving {} food"]
  price range: ["{}", "{}", "in the {} price range"]
  type: ["a {}", "{}"]
  departure: ["from {}", "leaving from {}"]
  destination: ["to {}", "going to {}"]
  day: ["on {}"]

# {} is something that the table has no column for.
unknown: ["is there [{}]?", "is there a [{}]", "do they have [{}]?", "does it have a [{}]?", "has it got [{}]", "do they offer [{}]?",
  "what about the [{}] there?", "what's the [{}] like?", "is [{}] included?", "are [{}] allowed?", "do they do [{}]",
  "what is their [{}]?", "can I get [{}] there?", "is the [{}] any good?", "do you know if it has [{}]?", "how big is the [{}]?",
  "is there [{}] at the {thing}?", "does the {thing} have [{}]?", "are [{}] available there?"]

yesno:
  is: ["with {}", "with {}", "that has {}", "it must have {}", "including {}", "I need {}", "I can't do without {}", "that is {}", "that are {}", "{}",
    "that have been {}", "only ones with {}", "only those that are {}", "only the ones you {}", "only if it has {}"]
  not: ["without {}", "without {}", "with no {}", "no {}", "that doesn't have {}", "that has no {}", "it mustn't have {}",
    "that isn't {}", "that aren't {}", "not {}", "that hasn't {}", "that haven't been {}", "non-{}", "that lacks {}", "never {}"]
  any: ["I don't need {}", "{} doesn't matter", "it doesn't need to have {}", "with or without {}", "no need for {}"]
