# Model-written. Rules that give a message and its program (docs/programs.md) at once, over any table.
#
# In a rule, "WEIGHT => MEANING" heads the wordings below it. "EARLIER >> MEANING" also gives the previous question.
# Clauses of a meaning may stand in any order, and a column before them all is only required to exist.
# Without a head, the meaning is "...".
#   (a|b|)          one of these
#   <rule>          another rule. <rule $num> hands it a column as $it, and <rule up> another table
#   ...             the meanings of the rules in the wording that the meaning does not name, in their order
#   $num, $num2     columns of a class, each used once in a message: a label in words, a pointer in a meaning
#   $num.plural     a label of one of the `forms`, or an adjective of the column's scale
#   $peer           a column in the same unit as the one before it
#   [$num]          a value, which a meaning calls V1, V2 and so on. [$num.full] has its unit, and [$num.bare] has none
#   [$sort.values]  a cell in the plural, standing for the table's noun
#   $thing, $table  the table's noun, and its pointer. $id is the column that `down` refers to
#   $up:cat         of the table that this one refers to. `down` refers to this one, and `other` is unrelated

shares:
  {question: 43, dated: 6, paired: 2.5, linked: 6.5, borrowed: 5, cannot: 3.5,
   changed: 5, narrowed: 4.5, about_them: 6, varied: 4.5, widened: 1.2, borrowed_next: 1.3, unrelated: 13,
   avoiding: 2.5, joined: 7, ends: 3, bounded: 4, greeting: 1, after_best: 3}

identifier: '(^| )(id|no|number|code|ref)$|[a-z]{2}(?<!pa)(?<! a)(?<!val)(?<!br)id$'

people: '\b(member|player|employee|student|pupil|customer|client|patient|teacher|driver|author|person|staff|volunteer|doctor|coach|artist|singer|pilot|instructor|lawyer|architect|chef|politician|footballer|runner|reader|tutor|sitter|vet|donor|tenant|actor|manager|rep)$'

forms:
  label: '^(?!(from|to|born|built|opens|closes|departs|arrives|starts|ends|due)$)(?!in |.* (by|from|to|at|with|on|for|as)$)(?!(\w+ )?\w+[^e]ed$)'
  plural: '^(?!.*\b(of|in|per|num|no|number|total|price|mths|yrs|years|hours|mins|minutes|ms|pts)\b)[a-z ]{2,}[^sui ]s( [a-z]+ed| left| won| sold)?$'
  did: '^(last |first )?([a-z]+[^e]ed|born|built|sold|paid|sent|made|due|found|won)$'
  does: '^(opens|closes|departs|arrives|starts|ends|leaves|finishes)$'
  by: '^(from|to|[a-z]+(ed|ing|en) (by|from|to|at|in|with)|read by|made by)$'
  adj: '^(?!(is|has|takes|accepts|contains|pets|dogs|rare) )(.*(ed|ible|able|friendly|proof|free|safe|made|less|ant|ive|ic|worthy|full time|remote|online|vegan|vegetarian|paid|sold)$|(in|on|open|good|under) )(?<!allowed)(?<!included)'
  noun: '^(?!(is|has|in|on|open|good|under|still|safe|can|for|available|takes|accepts|contains|teaches|delivers|needs|offers|allows)\b)(?!.*(ed|ible|able|friendly|proof|free|safe|made|less|ant|ive|ic|worthy|full time|remote|online|vegan|vegetarian|paid|sold|living|public|shorn)$)'
  verb: '^(has|takes|accepts|contains|teaches|delivers|needs|offers|allows)\b'

# A class takes the columns of these shapes whose first label fits. The shapes are classes too, as are plain (a cell names
# its column), unit (so does its unit), tally (it counts what its label names), onlydate, onlyyear, scale, size
# and person.
classes:
  col: [[num, year, cat, date, time, text], '']
  ordered: [[num, year, date, time], '']
  when: [[year, date], '']
  key: [[cat], '']
  word: [[name, cat], '']
  amount: [[num], '^(?!.*(rating|score|age\b|rate\b|rank|stars|%|percent|average|height|level|grade|abv|speed))']
  town: [[cat], '^(city|town|area|region|country|county|district|location|neighbourhood|state|village)$']
  trait: [[cat], 'type|kind|make|brand|genre|category|style|status|colour|cuisine|nationality|class|level|position|role|gender|sex']
  sort: [[cat], '^(type|kind|make|brand|body|body type|fuel|breed|species|role|position|job|trade|vehicle|instrument|manufacturer)$']
  portable: [[cat], '^(colou?r|make|brand|language|nationality|cuisine|genre|author|director|publisher|material|fuel|department|sport)$']
  list: [[cat], 'features|amenities|facilities|extras|ingredients|tags|toppings|skills|languages|materials|allergens|awards|services|included|techniques|honours|equipment']
  held: [[cat], 'allergens|ingredients|toppings|materials|contains|warnings']
  labelled: [[cat], 'name|code|notes|pairs|changeover|capital|currency|date|time|result|details']
  prose: [[text], 'description|notes|summary|synopsis|comment']
  contact: [[text], 'phone|email|website|url|address|postcode|postal']
  common: [[num, cat, flag, text, year], 'type|categ|kind|style|genre|name|city|town|area|region|countr|locat|price|cost|fee|rate|rent|fare|amount|total|rating|review|score|size|date|year|status|avail|stock|quantity|brand|make|capacity|age\b|notes|descr|summary|length|duration|from|\bto\b|origin|destination|features|details|tags']

scales:
  price:
    of: [num]
    labels: '^(?!.*(cost price|late))(.*\b)?(price|cost|fare|rent|fee)\b'
    words: {more: [more expensive, dearer, pricier], less: [cheaper, cheaper, less expensive], most: [most expensive, most expensive, dearest, priciest], least: [cheapest, cheapest, cheapest, least expensive, lowest priced, most affordable], much: [expensive, pricey], little: [cheap, inexpensive, affordable], how: [how much]}
  age:
    of: [num]
    labels: '^age\b'
    words: {more: [older], less: [younger], most: [oldest], least: [youngest], much: [old], little: [young], how: [how old]}
  weight:
    of: [num]
    labels: '\bweight\b|^wt\b'
    words: {more: [heavier], less: [lighter], most: [heaviest], least: [lightest, least heavy], much: [heavy], little: [light, lightweight], how: [how heavy]}
  length:
    of: [num]
    labels: '\blength$|duration|runtime|running time|playing time|^pages$'
    words: {more: [longer], less: [shorter], most: [longest], least: [shortest], much: [long], little: [short], how: [how long]}
  height:
    of: [num]
    labels: '^(height|elevation|altitude)'
    words: {more: [taller, higher], less: [lower], most: [tallest, highest], least: [lowest, least tall], how: [how tall, how high]}
  rating:
    of: [num]
    labels: '^(user |guest |average |customer |viewer |diner )?rating$'
    words: {more: [better rated, rated higher], less: [worse rated, rated lower], most: [best rated, top rated, highest rated], least: [worst rated, lowest rated], much: [highly rated, well rated], little: [poorly rated]}
  extent:
    of: [num]
    labels: '^(size|capacity|floor area|area|sq ft|screen size)$'
    words: {more: [bigger, larger], less: [smaller], most: [biggest, largest], least: [smallest], much: [big, large], little: [small], how: [how big]}
  distance:
    of: [num]
    labels: '^distance (to|from)'
    words: {more: [further], less: [closer, nearer], most: [furthest, farthest], least: [closest, nearest], how: [how far]}
  speed:
    of: [num]
    labels: 'speed$'
    words: {more: [faster], less: [slower], most: [fastest, quickest], least: [slowest], much: [fast], little: [slow], how: [how fast]}
  pay:
    of: [num]
    labels: 'salary|wage|^pay$'
    words: {more: [better paid], less: [worse paid], most: [best paid, highest paid, top earning], least: [lowest paid, worst paid], much: [well paid]}
  birth:
    of: [year, date]
    labels: 'birth|born|dob'
    words: {more: [younger], less: [older], most: [youngest], least: [oldest, eldest]}
  recency:
    of: [year, date]
    labels: '^(year|date)$|(model|release|publication|founding|launch|order|invoice|issue|join|payment) (year|date)|built|founded|released|published|established|opened|created|joined'
    words: {more: [newer, more recent], less: [older], most: [newest, latest, most recent], least: [oldest, earliest]}

rules:
  # Small words.
  show: |
    (show|show me|list|give me|find|find me|get me|pull up|display|bring up|let me see|can you list|can I see|could you show me|please list|I need|I'd like to see|I want)
  tell: |
    (what is|what's|what's|tell me|give me|show|show me|find|I need|can you tell me|I'd like to know|do you know|what was|get me) the
    (what is the|what's the|the|)
  work: |
    (what is|what's|what's|tell me|give me|work out|calculate|find|I need|can you work out|what was|show me) the
    (what is the|what's the|)
  hi: |
    14 => ...
      ()
    1 => ...
      (hi,|hello,|hey|ok|ok so|right,|quick question,|quick one:|just wondering,|out of interest,|sorry,|for my report,|morning!|um|so)
  bye: |
    14 => ...
      ()
    1 => ...
      (please|pls|, please|thanks|, thanks|for me|if you can)
  and: |
    (and|and|what about|how about|and what about|now|ok and|ok, what about)
  then: |
    (|||and|and|ok|ok,|now|so|thanks,|great,|right, and)
  them: |
    (them|those|these|those|those ones)
  few: |
    (2|3|3|4|5|5|6|8|10|10|15|20|two|three|three|four|five|five|six|ten)
  digit: |
    (3|5|10)
  nth: |
    (second|second|third|third|2nd|3rd|fourth|fifth|4th)
  each: |
    (for each|per|by|in each|for every|broken down by|grouped by|split by|by)
  month: |
    (January|February|March|April|May|June|July|August|September|October|November|December|jan|feb|aug|sept|oct|nov|dec)
  lately: |
    (last month|this month|this year|last year|last week|this week|today|yesterday|next week|next month|tomorrow)
  row: |
    1 => $name is V1
      [$name]

  # Bounds on $it, without its label.
  bound: |
    3 => $it > V1
      (over|above|more than|greater than|higher than|over|exceeding|>|in excess of) [$it]
    3 => $it < V1
      (under|below|less than|lower than|under|<|smaller than) [$it]
    3 => $it >= V1
      (at least|at least|no less than|not less than|no lower than|not under|not below|minimum|min|>=) [$it]
      [$it] (or more|or above|or higher|and up|and over|or over|plus|minimum|at least|and above)
    3 => $it <= V1
      (at most|no more than|no more than|not more than|up to|no higher than|not over|not above|max|not exceeding|<=) [$it]
      [$it] (or less|or under|or below|or lower|and under|max|at most|tops|and below)
    2 => $it >= V1 $it <= V2
      between [$it.low] and [$it.high]
      (from [$it.low] to|[$it.low] to|anywhere from [$it.low] to|in the range [$it.low] to) [$it.high]
    0.4 => $it > V1 $it < V2
      (over|above|more than) [$it.low] (but|and) (under|below|less than) [$it.high]
    0.2 => $it >= V1 $it < V2
      at least [$it.low] (but|and) (under|below|less than) [$it.high]
    0.3 => or ( $it < V1 $it > V2 )
      (under|below|less than) [$it.low] or (over|above|more than) [$it.high]
    1.5 => $it is V1
      (exactly|equal to|||) [$it]
    0.2 => $it isnt V1
      (not|other than|not equal to) [$it]
    0.6 => $it > mean $it
      (above|over|higher than|more than|greater than) (average|the average|the mean)
    0.6 => $it < mean $it
      (below|under|lower than|less than) (average|the average|the mean)
    0.1 => $it > median $it
      (above|over|higher than) the median
    0.1 => $it < median $it
      (below|under|lower than) the median
  unit_bound: |
    3 => $it < V1
      (under|below|less than|under) [$it.full]
    2 => $it > V1
      (over|above|more than) [$it.full]
    2 => $it <= V1
      (up to|no more than|at most|max|not over|within) [$it.full]
      [$it.full] (or less|or under|max|tops|at most)
    2 => $it >= V1
      (at least|no less than|minimum|not under) [$it.full]
      [$it.full] (or more|and up|or over|plus)
  how_many: |
    2 => $it > V1
      (more than|over) [$it.bare]
    2 => $it < V1
      (fewer than|less than|under) [$it.bare]
    2 => $it >= V1
      (at least|no fewer than|a minimum of|no less than) [$it.bare]
      [$it.bare]( or more|+| or more| plus)
    2 => $it <= V1
      (at most|no more than|up to|a maximum of|not more than) [$it.bare]
      [$it.bare] or (fewer|less)
    2 => $it is V1
      (exactly|just|||) [$it.bare]
    1 => $it >= V1 $it <= V2
      (between [$it.low] and|[$it.low] to) [$it.high]
    1 => $it is zero
      no
  in_year: |
    4 => $it is V1
      in [$it.year]
    2 => $it > V1
      (after|later than|after) [$it.year]
    2 => $it < V1
      (before|earlier than|prior to|before) [$it.year]
    2 => $it >= V1
      (since|no earlier than|not before|in or after|since) [$it.year]
      (in [$it.year] or later|from [$it.year] on|from [$it.year] onwards|in [$it.year] or after)
    1 => $it <= V1
      (up to|no later than|in or before|not after) [$it.year]
      in [$it.year] or (earlier|before)
    0.6 => $it is V1 V2
      in [$it.year] or [$it.year]
    0.3 => $it isnt V1
      (in any year but|outside|not in) [$it.year]
  years: |
    6 => ...
      <in_year $it>
    1 => $it >= V1 $it <= V2
      (between [$it.low] and|from [$it.low] to) [$it.high]
  days: |
    3 => ...
      <in_year $it>
    4 => $it is V1
      (in|in|during) [<month>]
      in [<month> $it.year]
      on [$it]
      [<lately>]
    2 => $it < V1
      (before|before|earlier than|prior to) ([$it]|[$it]|[<month>]|[<month> $it.year]|[today])
    2 => $it > V1
      (after|after|later than) ([$it]|[$it]|[<month>]|[<month> $it.year])
    1.5 => $it >= V1
      (since|since|on or after|no earlier than|not before) [$it]
      since ([<month>]|[last month]|[last year]|[<month> $it.year])
      from [$it] (on|onwards)
    1 => $it <= V1
      (by|on or before|no later than|up to|until|not after) [$it]
    1 => $it >= V1 $it <= V2
      (between [$it.low] and|from [$it.low] to) [$it.high]
      between [(January|February|March|April|May)] and [(June|July|August|September|October|December)]
    0.3 => $it is V1 V2
      in [(January|March|May|July|September)] or [(February|April|June|August|October)]
  clock: |
    2 => $it > V1
      (after|after|later than) [$it]
    2 => $it < V1
      (before|before|earlier than) [$it]
    1 => $it <= V1
      (by|no later than|not after) [$it]
      at [$it] (or earlier|at the latest)
    1 => $it >= V1
      (no earlier than|not before) [$it]
      at [$it] (or later|at the earliest)
    1 => $it is V1
      at [$it]
    1 => $it >= V1 $it <= V2
      between [$it.low] and [$it.high]
  cell: |
    6 => $it is V1
      [$it]
    1.5 => $it is V1 V2
      (either||) [$it] or [$it]
    0.3 => $it is V1 V2 V3
      [$it], [$it] or [$it]
    2 => $it isnt V1
      (not|not|anything but|other than|anything except) [$it]
    0.7 => $it isnt V1 V2
      (neither [$it] nor|not [$it] or|anything but [$it] or) [$it]

  # Filters, by the place that they take in a sentence. `adj` stands before the noun.
  adj: |
    8 => $plain is V1
      [$plain]
    1.2 => $plain is V1 V2
      [$plain] or [$plain]
    0.4 => $plain isnt V1
      non(-| )[$plain]
    3 => $flag yes
      $flag.adj
    0.5 => $flag no
      non(-| )$flag.adj
    0.8 => $size little
      $size.little
    0.2 => $size much
      $size.much
  # It follows "with" or "have".
  having: |
    8 => ...
      (a|) $num <bound $num>
      (a|) $num (|||that's) <bound $num>
    5 => ...
      <how_many $tally> $tally.plural
    0.4 => $tally > zero
      (some|any) $tally.plural
    0.4 => $num > mean $num
      (an above average|above-average|a higher than average|more than the average) $num
    0.4 => $num < mean $num
      (a below average|below-average|a lower than average|less than the average) $num
    0.3 => $num little
      (a low|low) $num
    0.3 => $num much
      (a high|high) $num
    2 => $cat is V1
      ($cat|the $cat|a $cat of) [$cat]
      [$cat] as (the|their) $cat
    0.7 => $cat isnt V1
      (a|any) $cat (other than|that isn't|except|besides|apart from) [$cat]
    3 => $flag yes
      $flag.noun
    1.5 => $flag no
      no $flag.noun
    0.5 => or ( $flag yes $flag2 yes )
      (either|) $flag.noun or $flag2.noun
    0.4 => $flag no $flag2 no
      (neither $flag.noun nor|no $flag.noun and no) $flag2.noun
    2 => $list is V1
      [$list]
      [$list] (in|among) the $list
    1 => $list is V1 $list is V2
      (both|) [$list] and [$list]
    0.6 => $list is V1 V2
      (either|) [$list] or [$list]
    0.6 => $list is V1 $list isnt V2
      [$list] but (no|not) [$list]
    0.9 => $col empty
      (a missing|a blank|an empty|missing) $col
      no $col (recorded|listed|on file|given|entered|filled in)
    0.6 => $contact empty
      no $contact
    0.5 => $col filled
      a $col (recorded|listed|on file|filled in|entered)
    0.3 => $contact filled
      a $contact
    1 => ...
      (a|) $word <letters $word>
    0.5 => $prose contains V1
      ("[$prose.word]"|[$prose.word]) (in|somewhere in) the $prose
    2 => ...
      (a|) $date <days $date>
      (a|) $year <years $year>
      (a|) $time <clock $time>
    0.3 => $num > ( $table select $num where <row> )
      a (higher|greater|bigger) $num than <row>
    0.3 => $num < ( $table select $num where <row> )
      a (lower|smaller) $num than <row>
    0.3 => $tally > ( $table select $tally where <row> )
      more $tally.plural than <row>
    0.3 => $tally < ( $table select $tally where <row> )
      (fewer|less) $tally.plural than <row>
    0.4 => $key is ( $table select $key where <row> )
      the same $key as <row>
  letters: |
    3 => $it starts V1
      (starting with|beginning with|that starts with|that begins with) ([$it.start]|[$it.start]|"[$it.start]"|'[$it.start]')
    2 => $it ends V1
      (ending in|ending with|that ends with|that ends in) ([$it.end]|[$it.end]|"[$it.end]")
    3 => $it contains V1
      (containing|that contains|that includes) ([$it.part]|"[$it.part]"|the word [$it.word]|'[$it.word]')
    0.5 => not $it contains V1
      (not containing|that doesn't contain) ([$it.word]|"[$it.part]")
    0.3 => not $it starts V1
      (not starting with|that doesn't start with) [$it.start]
  # It follows "are".
  being: |
    6 => ...
      <cell $trait>
    3 => $flag yes
      $flag.adj
    2 => $flag no
      not $flag.adj
    7 => ...
      <placed>
    0.3 => $size > mean $size
      $size.more than (average|the average)
    0.3 => $size < mean $size
      $size.less than (average|the average)
    0.5 => $col empty
      missing (a|the|their) $col
  # It follows "are" or the noun itself.
  placed: |
    4 => $town is V1
      (in|in|in|from|based in|located in) [$town]
    0.8 => $town is V1 V2
      in (either|||) [$town] or [$town]
    1 => $town isnt V1
      (not in|outside|outside of|anywhere but|not from|anywhere except) [$town]
    0.3 => $town isnt V1 V2
      (in neither [$town] nor|not in [$town] or|outside [$town] and) [$town]
    3 => $cat is V1
      $cat.by [$cat]
    0.6 => $cat isnt V1
      not $cat.by [$cat]
    4 => ...
      <unit_bound $unit>
    1 => ...
      (priced|costing) <unit_bound $price>
    1 => $size > V1
      $size.more than [$size]
    1 => $size < V1
      $size.less than [$size]
    0.4 => $size <= V1
      (no|not) $size.more than [$size]
    0.3 => $size >= V1
      (no|not) $size.less than [$size]
    0.5 => $scale > ( $table select $scale where <row> )
      $scale.more than <row>
    0.5 => $scale < ( $table select $scale where <row> )
      $scale.less than <row>
    2 => ...
      aged <bound $age>
    4 => ...
      <timed>
  timed: |
    8 => ...
      $date.did <days $date>
      $year.did <years $year>
    3 => ...
      (dated|) <days $onlydate>
    1 => $onlyyear is V1
      from [$onlyyear]
    1 => ...
      <years $onlyyear>
    0.5 => $recency > V1
      (newer|more recent) than [$recency.year]
    0.5 => $recency < V1
      older than [$recency.year]
    0.3 => $recency < V1
      (under|less than) [<few> years] old
    0.3 => $recency > V1
      (over|more than) [<few> years] old
  # It follows "where the" or "whose".
  clause: |
    5 => ...
      $num is <bound $num>
    4 => ...
      $cat is <cell $cat>
    0.5 => $cat isnt V1
      $cat (isn't|is not|does not equal) [$cat]
    2 => ...
      $date is <days $date>
      $year is <years $year>
      $time is <clock $time>
    0.7 => $col empty
      $col is (empty|blank|missing|not filled in|not set|unknown|null)
    0.5 => $col filled
      $col (is filled in|is not empty|isn't blank|is not missing|is known|is set)
    0.4 => $word starts V1
      $word (starts|begins) with (the letters [$word.part]|[$word.start]|"[$word.start]")
    0.3 => $word ends V1
      $word ends (with|in) ([$word.end]|"[$word.end]")
    0.4 => $word contains V1
      $word (contains|includes) ([$word.word]|"[$word.part]")
      $word has [$word.word] in it
    0.3 => $prose contains V1
      $prose (mentions|contains|includes) [$prose.word]
    0.4 => $flag yes
      $flag is (yes|true|ticked)
    0.4 => $flag no
      $flag is (no|false|not ticked)
  against: |
    2 => $num > $peer
      $num (is higher than|is more than|exceeds|is greater than|is above|is over|>) (the|their|) $peer
    2 => $num < $peer
      $num (is lower than|is less than|is below|is under|falls short of|<) (the|their|) $peer
    0.6 => $num >= $peer
      $num (is at least|is no less than|is at or above) (the|their) $peer
    0.6 => $num <= $peer
      $num (is at most|is no more than|is at or below|doesn't exceed) (the|their) $peer
    0.6 => $num is $peer
      $num (equals|is the same as|matches) (the|their) $peer
    0.4 => $num isnt $peer
      $num (differs from|isn't the same as|doesn't match) (the|their) $peer
    0.5 => $when > $peer
      $when is (after|later than) the $peer
    0.5 => $when < $peer
      $when is (before|earlier than) the $peer
    0.3 => - $num $peer > V1
      $num (exceeds|is above) the $peer by more than [$num.low]
    0.3 => $num > * $peer V1
      $num is more than ([twice]|[3] times|[two] times) the $peer
  # It is a verb phrase in the plural.
  do: |
    7 => ...
      have <having>
    6 => ...
      are <being>
    0.8 => $flag no
      (don't have|do not have|lack|haven't got|come without) $flag.noun
      (aren't|are not) $flag.adj
    0.6 => $trait isnt V1
      (aren't|are not) [$trait]
    0.4 => $list isnt V1
      (don't have|do not have|lack|don't include) [$list]
    0.3 => $contact empty
      (don't have|do not have|lack) a $contact
    0.2 => $num <= V1
      (don't|do not) have a $num (over|above) [$num]
    1 => ...
      cost <unit_bound $price>
      weigh <unit_bound $weight>
    0.7 => or ( ... )
      (either|) (are <single>|have <single_had>) or (are <single2>|have <single_had2>)
  single: |
    3 => $trait is V1
      [$trait]
    2 => $flag yes
      $flag.adj
    1 => $town is V1
      in [$town]
    2 => ...
      <unit_bound $unit>
  single_had: |
    1 => $flag yes
      $flag.noun
    1 => $num > V1
      a $num (over|above) [$num]
    1 => $num < V1
      a $num (under|below) [$num]
    0.6 => $num >= V1
      a $num of (at least [$num]|[$num] or more)
    1 => $cat is V1
      $cat [$cat]
    0.3 => $col empty
      no $col (listed|recorded)
  # It follows a noun in either number.
  tail: |
    7 => ...
      (with|with|with|having) <having>
    5 => ...
      <placed>
    3 => ...
      (where the|whose|where) <clause>
    1 => $flag no
      without $flag.noun
    0.4 => $list isnt V1
      (without|with no) [$list]
    0.3 => $contact empty
      without a $contact
    0.7 => $plain isnt V1
      (except|excluding|other than|apart from|but not|, not|, leaving out) ([$plain]|[$plain] ones|the [$plain] ones)
    0.15 => $name isnt V1
      (except|excluding|other than|apart from|besides) [$name]
    0.5 => or ( ... )
      with (either|) <single_had> or <single_had2>
  tails: |
    6 => ...
      <tail>
    3 => ...
      (that|that|which) <do>
  more: |
    3 => ...
      (and|and|,|but) (with <having>|<placed>)
    1 => ...
      (and|,) (that <do>|where the <clause>)
    0.5 => ...
      , <bit>
  # It stands alone, as a fragment.
  bit: |
    5 => ...
      $num <bound $num>
    3 => ...
      <cell $plain>
    2 => ...
      $cat(|:| is| =) <cell $cat>
    3 => ...
      <placed>
    1.5 => ...
      <how_many $tally> $tally.plural
    1.5 => $flag yes
      ($flag|$flag.adj|with $flag.noun|must have $flag.noun|must be $flag.adj|$flag.verb)
    1 => $flag no
      (no $flag.noun|not $flag.adj|without $flag.noun)
    0.4 => $col empty
      $col (missing|blank|empty)
    1.5 => ...
      $date <days $date>
      $year <years $year>
      ($time|$time.does) <clock $time>

  # Noun phrases. `some` has a filter, and `things` may have none.
  some: |
    3 => ...
      <adj> $things
    6 => ...
      $things <tails>
    2.5 => ...
      <adj> $things <tails>
    2 => ...
      $things <tails> <more>
    1.5 => $sort is V1 ...
      [$sort.values] (<tails>|<tails>|)
    0.3 => $sort is V1 V2 ...
      [$sort.values] (or|and) [$sort.values] (<tail>|)
    0.3 => $sort isnt V1 ...
      $things (that aren't|other than|except|but no|that are not) [$sort.values] (<more>|)
    0.8 => ...
      $things with <having> (and|but|and) <having2>
    0.9 => ...
      <adj> $things <tails> <more>
      $things with <having>, <having2> and <having3>
    0.5 => ...
      <adj> $things <placed> with <having> and <having2>
      $things <tail>, <bit>, <bit2> and <bit3>
  things: |
    4 => ...
      $things
    3 => ...
      <adj> $things
      $things <tails>
    1.5 => ...
      <some>
  one: |
    5 => ...
      $thing
    3 => ...
      <adj> $thing
      $thing <tail>
    0.5 => ...
      <adj> $thing <tail>
  of: |
    3 => ...
      ()
    6 => ...
      (of|of the|for|for the|across|of all|among|of our) <things>
    0.7 => ...
      (for|for) <adj>( ones|)
      <placed>
  among: |
    6 => ...
      ()
    1.5 => ...
      (among|for|counting only|of the) <some>
    1 => ...
      <timed>

  # Terms and orders.
  statistic: |
    4 => mean
      (average|average|average|mean|avg)
    2.5 => median
      median
    1.5 => max
      (highest|maximum|max|largest|biggest|top)
    1.5 => min
      (lowest|minimum|min|smallest)
  stat: |
    7 => <statistic> $num
      <statistic> $num
    3 => sum $amount
      (total|total|total|combined|sum of|sum of the|overall total) $amount
    0.6 => sum $tally
      total number of $tally.plural
    0.4 => mean $tally
      (average|mean) number of $tally.plural
  summary: |
    4 => mean $num
      (average|average|mean|avg) $num
    3 => sum $amount
      (total|total|combined) $amount
    1 => median $num
      median $num
  high: |
    4 => desc
      (highest|highest|largest|biggest|greatest|top)
    4 => asc
      (lowest|lowest|smallest)
  most: |
    1 => desc
      most
    1 => asc
      (fewest|least)
  est: |
    1 => desc $scale
      $scale.most
    1 => asc $scale
      $scale.least
  extreme: |
    6 => <high> $num
      <high> $num
    3 => <most> $tally
      <most> $tally.plural
    1 => desc $when
      (latest|most recent) $when
    1 => asc $when
      (earliest|oldest) $when
    0.4 => asc $time
      earliest $time
    0.4 => desc $time
      latest $time
  sorting: |
    2 => asc $ordered
      $ordered
      $ordered (ascending|asc|in ascending order|in increasing order)
    1.5 => asc $num
      $num(,|) (low to high|lowest first|smallest first|from lowest to highest|smallest to largest)
    1.5 => desc $ordered
      $ordered (descending|desc|in descending order|in decreasing order)
      (descending|decreasing) $ordered
    2 => desc $num
      $num(,|) (high to low|highest first|biggest first|from highest to lowest|largest to smallest)
    1 => desc $when
      $when(,|) (newest first|latest first|most recent first|newest to oldest)
    1 => asc $when
      $when(,|) (oldest first|earliest first|oldest to newest|chronologically)
    1.2 => asc $word
      $word (alphabetically|a to z|A-Z|in alphabetical order|)
    0.5 => desc $word
      $word (z to a|Z-A|in reverse alphabetical order|descending)
  sorted: |
    6 => ...
      (sorted by|ordered by|in order of|sort by|, order by|, sorted by|arranged by|listed by) <sorting>
    1.2 => ...
      (sorted|ordered) by <sorting>(, then| and then| then by|, then by) <sorting2>
    2 => ...
      , <est> first
    0.5 => asc $scale
      from $scale.least to $scale.most
    0.5 => desc $scale
      from $scale.most to $scale.least
    0.8 => asc $name
      (alphabetically|in alphabetical order|a to z|sorted alphabetically)
  columns: |
    5 => $col
      $col
    3 => $col $col2
      $col and $col2
    1.2 => $col $col2 $col3
      $col, $col2(,| and) $col3
    0.3 => $col $col2 $col3 $col4
      $col, $col2, $col3 and $col4
  listed: |
    3 => ...
      <columns>
    1 => $col
      $col.labels
    1 => $name
      ($name|$name.labels)
    2 => $name $col
      ($name and $col|$name.labels and $col.labels)
    0.7 => $name $col $col2
      $name, $col and $col2
  counted: |
    2 => > V1
      (more than|over) [<few>]
    2 => >= V1
      (at least [<few>]|[<few>] or more|no fewer than [<few>])
    1.2 => < V1
      (fewer than|less than|under) [<few>]
    0.8 => <= V1
      (at most [<few>]|no more than [<few>]|[<few>] or fewer)
    0.5 => is V1
      exactly [<few>]
    0.5 => is V1
      (only|just|exactly) [one]
    0.5 => > V1
      more than [one]
  beyond: |
    2 => > V1
      (over|above|more than|greater than) [$it]
    2 => < V1
      (under|below|less than) [$it]
    1 => >= V1
      of (at least [$it]|[$it] or more)
    1 => <= V1
      of (at most [$it]|no more than [$it]|[$it] or less)
  part: |
    3 => ...
      are <single>
    2 => ...
      have <single_had>
    0.5 => $flag no
      (aren't $flag.adj|have no $flag.noun|don't have $flag.noun)
    0.5 => $trait isnt V1
      (aren't|are not) [$trait]

  # Whole questions.
  question: |
    20 => ...
      <hi> <search> <bye>
    9 => ...
      <hi> <count> <bye>
    12 => ...
      <hi> <lookup> <bye>
    15 => ...
      <hi> <aggregate> <bye>
    19 => ...
      <hi> <ranking> <bye>
    18 => ...
      <hi> <grouping> <bye>
    4 => ...
      <hi> <two_rows> <bye>
    25 => ...
      <hi> <who> <bye>
    4 => ...
      <terse>
  who: |
    3 => $person where ...
      who (has <having>|is <being>|has <having> and is <being>|is <being> but has <having>)
      (is anyone <being>|does anyone have <having>|anyone <tail>|everyone <tail>)
    1 => $person where $flag no
      who (isn't $flag.adj|is not $flag.adj|doesn't have $flag.noun|has no $flag.noun)
    0.7 => $person where $contact empty
      who (doesn't have a|hasn't given a|is missing a|has no) $contact
    3 => $person where ... order <extreme> limit one
      who (<placed>|||) (has|had|has got) the <extreme>
    1.5 => $person where ... order <est> limit one
      (who is|who's) the <est> (<placed>||)
    0.7 => $person order <extreme> place V1
      who has the [<nth>] <extreme>
    0.7 => $person order <extreme> limit one per $key
      who has the <extreme> (in each|for each|per) $key
    1 => $person where <days $date>
      who (was|) $date.did <days $date>
    0.5 => $person order asc $when limit one
      who (was|) $when.did (first|earliest)
    0.5 => $person order desc $when limit one
      who (was|) $when.did (last|most recently)
    1 => $person select count $table where ...
      how many people <do>
  terse: |
    2 => select $key <summary> where ... group $key
      <summary> (by|per) $key (, <bit>|<placed>||)
    1 => select $key count $table where ... group $key
      (count|number|$thing count) (by|per) $key (, <bit>||)
    2 => where ... order <est> limit one
      <est> (<adj>|<adj> one|one <tail>|<placed>|, <bit>)
    1.5 => where ... order <extreme> limit one
      $thing with <extreme> (, <bit>|)
    2 => select count $table where ...
      (how many|count|count of) (<adj>|<placed>|<tail>|<adj> <placed>|<do>)
    1 => where ... order <sorting>
      <bit>, (<bit2>,|) (sort by|by|order by) <sorting>
    1.5 => select <stat> where ...
      (<adj>|<adj> $things|<bit>,) <stat>
  search: |
    8 => where ...
      <show> (the|all|all the||) <some>
      (any|do you have any|are there any|have you got any|got any|I'm looking for|looking for|do we have|I'm after|||) <some>
    5 => where ...
      (which|what|which|which of the|which of our) <things> <do>
      which $things <do> (and|but|and also) <do2>
    0.6 => where ...
      which $things <do>, <do2> and <do3>
    3 => where ...
      $things(,|:|) <bit>(,|| and) <bit2>
      (I need|I want|looking for|find me) a $thing(,|:) <bit>, <bit2>(, <bit3>|, <bit3>, <bit4>|)
      <bit>, <bit2>(, <bit3>|)
    1.5 => where ...
      (I need|I want|I'd like|is there|do you have|find me|I'm looking for) a (<adj>|) $thing <tail>
      (anything|something|is there anything) <tail>
    0.5 => where $flag yes ...
      (which|what|is there a|I need a) $thing (that|) $flag.verb
    0.4 => where or ( and ( $plain is V1 <single_had> ) and ( $plain is V2 <single_had2> ) )
      (<show>|) (either|) [$plain] $things with <single_had>(,|) or [$plain] (ones|$things) with <single_had2>
    0.3 => where or ( <single> and ( <adj> <single_had> ) )
      (<show>|) $things that are <single>(,|) or (else|) <adj> ones with <single_had>
    0.2 => where ...
      <show> (all|all the|all of the|the full list of) $things
  count: |
    8 => select count $table where ...
      how many <things> <do>
      how many <things> (are there|do we have|do you have|are listed|in total|altogether|)
      (count|count the|number of|total number of|no. of|what's the number of|give me a count of|tell me the number of) <things>
      how many <some> (are there|do we have|)
    0.8 => select count $table where ...
      how many $things <do> (and|but) <do2>
      (of|among|out of) the <some>, how many <do>
    2 => select kinds $key where ...
      how many (different|distinct|unique|different) $key.labels (are there|do we have|appear|) <among>
      (number of|count the|count of) (different|distinct|unique) $key.labels <of>
      how many $key.labels (are there|do we have|do you have|are represented)
    2 => select distinct $key where ...
      (what|which) (different|) $key.labels (are there|do you have|do we have|exist|are available)
      (<show> the|what are the|) (different|distinct|unique|various) $key.labels <of>
      list (each|every) $key (once|without duplicates|, no repeats)
    1.2 => select sum $tally where ...
      how many $tally.plural (in total|altogether|are there in all|in all) <of>
      how many $tally.plural do the <things> have (in total|altogether|between them|combined)
    2.5 => select share <part> where ...
      (what|what) (percentage|percent|share|proportion|fraction|%) of (the|our|all|) <things> <part>
      (percentage|share|proportion|%) of $things that <part>
  lookup: |
    5 => select <columns> where <row>
      <tell> <columns> (of|for) <row>
      <row>('s|) <columns>
      what's <row>'s <columns>
    1 => select $col where <row>
      (what|which) $col (is <row> listed with|does <row> have)
    1 => select $size where <row>
      $size.how is <row>
    0.6 => select $tally where <row>
      how many $tally.plural (does <row> have|has <row> got|for <row>)
    0.6 => select $when where <row>
      when was <row> $when.did
    0.5 => select $town where <row>
      (which|what) $town is <row> in
    0.7 => select all where <row>
      (tell me about|everything on|details of|all the details for|what do you know about|full record for|more info on) <row>
    0.7 => select $flag where <row>
      (is <row> $flag.adj|does <row> have $flag.noun|has <row> got $flag.noun)
    0.7 => where <row> check <checked>
      is <row> <checked>
    0.8 => select <columns> where $name is V1 V2
      <tell> <columns> (of|for) [$name] and [$name]
    6 => select <listed> where ...
      (<show> the|what are the|the|) <listed> (of|for) (the|all|) <some>
      for (the|all|) <some>, (show|list|give me|what are) the <listed>
    0.8 => select <listed>
      (<show> the|) <listed> (of|for) (all|all the|every one of the) $things
    1.2 => select <listed> where ... order <sorted>
      (<show> the|) <listed> (of|for) (the|all|) <things> <sorted>
  checked: |
    2 => $trait is V1
      [$trait]
    1 => $town is V1
      in [$town]
    1 => ...
      <unit_bound $unit>
  aggregate: |
    10 => select <stat> where ...
      <work> <stat> <of>
      <work> <stat> (of|for) (the|) <some>
    1.5 => select <stat> where ...
      (for|among|across|looking at) (the|) <some>, (what's the|what is the|) <stat>
      <stat>(,|:) <bit>(, <bit2>|)
    1 => select sum $amount where ...
      (add up|sum|total up|sum up|tot up) (the|all the) $amount <of>
      $amount (in total|altogether|all together|total) (for|across) <things>
    0.5 => select mean $size where ...
      $size.how (are|are the) <things> on average
      on average, $size.how is a <one>
    0.5 => select mean $tally where ...
      how many $tally.plural (do <things> have|does a <one> have) on average
    0.4 => select median $num where ...
      <work> (middle|median) (value of|of) (the|) $num <of>
    1.3 => select <stat> <stat2> where ...
      <work> <stat> and (the|) <stat2> <of>
    0.6 => select min $num max $num where ...
      <work> (lowest and highest|min and max|minimum and maximum|smallest and largest) $num <of>
      <work> ($num range|range of $num.labels) <of>
    0.4 => select max $num min $num where ...
      <work> (highest and lowest|max and min|maximum and minimum) $num <of>
    0.3 => select mean $num median $num where ...
      <work> (mean|average) and (the|) median $num <of>
    0.3 => select mean $num min $num max $num where ...
      <work> (average|mean|avg), (min and max|minimum and maximum|lowest and highest) $num <of>
    0.3 => select sum $amount mean $amount where ...
      <work> total and (average|mean) $amount <of>
    0.4 => select <statistic> $num <statistic> $num2 where ...
      <work> <statistic> $num and $num2 <of>
    0.6 => select count $table <stat> where ...
      how many <things> (are there|do we have|), and what('s| is) their <stat>
      (number|count) of <things> and (their|the) <stat>
    0.7 => select - max $num min $num where ...
      <work> (difference|gap|spread) between the (highest and lowest|highest and the lowest|largest and smallest|max and min) $num <of>
    0.4 => select min $when where ...
      <tell> (earliest|first) $when <of>
    0.4 => select max $when where ...
      <tell> (latest|most recent) $when <of>
  ranking: |
    5 => where ... order <extreme> limit one
      (which|what) <one> (has|had|has got) the <extreme>
      (<show> the|what's the|the|) <one> with the <extreme>
      (of|among|out of) (the|all the) <things>, which (one|) has the <extreme>
    5 => where ... order <est> limit one
      (what's the|what is the|which is the|<show> the|what's your|the|) <est> <one>
      which <one> is (the|) <est>
    2 => select <columns> where ... order <est> limit one
      <tell> <columns> of the <est> <one>
    1.5 => select <columns> where ... order <extreme> limit one
      <tell> <columns> of the <one> with the <extreme>
    2 => where ... order <est> limit V1
      (<show> the|what are the|the|top|) [<few>] <est> <things>
      (<show> the|the|) <est> [<few>] <things>
    2 => where ... order <extreme> limit V1
      (<show> the|what are the|the|) [<few>] <things> with the <extreme>
      which [<few>] <things> have the <extreme>
    1.3 => where ... order desc $num limit V1
      (<show> the|what are the||) (top|top|highest) [<few>] (<things>|$things|) (by|on|in terms of|ranked by) $num
    1.5 => where ... order asc $num limit V1
      (<show> the|what are the||) (bottom|bottom|lowest) [<few>] (<things>|$things|) (by|on|in terms of|ranked by) $num
    0.7 => select <listed> where ... order <extreme> limit V1
      (<show> the|) <listed> of the [<few>] <things> with the <extreme>
    1.2 => where ... order <extreme> place V1
      (which|what) <one> has the [<nth>] <extreme>
      (the|) <one> with the [<nth>] <extreme>
    0.8 => where ... order <est> place V1
      (what's the|which is the|the|) [<nth>] <est> <one>
    0.4 => select $num where ... order <high> $num place V1
      what('s| is) the [<nth>] <high> $num <of>
    4 => where ... order <sorted>
      (<show> the|<show> all|all|) <things> <sorted>
    1.2 => where ... order <sorting>
      (sort|order|arrange) (the|all|) <things> by <sorting>
    0.3 => where ... order desc $num
      rank (the|all|) <things> by $num
    0.8 => where ... order <est> limit one per $key
      (<show> the|what's the|the|) <est> <one> (in each|for each|per|of each|in every) $key
      for each $key, (which is|what's|show) the <est> $thing
    0.8 => order <extreme> limit one per $key
      (which $thing has|the $thing with|$thing with) the <extreme> (in each|for each|per|within each) $key
      (for|in) each $key, which $thing has the <extreme>
    0.3 => order desc $num limit V1 per $key
      top [<few>] $things by $num (in each|for each|per) $key
    0.8 => where ... order desc $when limit one
      which <one> was $when.did (last|most recently)
      (the|) (most recently|last) $when.did <one>
    0.8 => where ... order asc $when limit one
      which <one> was $when.did (first|earliest|longest ago)
  grouping: |
    4 => select $key count $table where ... group $key
      (how many|number of|count of|count the|count) <things> <each> $key
      how many <things> (are there in|are in|do we have for|are there for) each $key
      (for each|by|per) $key, (how many|the number of|count the) <things>
      (breakdown of|break down the|distribution of) <things> by $key
    0.4 => select $flag count $table group $flag
      (how many|number of|count of) $things (by|split by|grouped by) $flag
    5 => select $key <stat> where ... group $key
      <work> <stat> (<of>|) <each> $key
      <stat> <each> $key <among>
      (for each|by|per) $key, (what's the|show the|give me the|) <stat> <of>
    0.5 => select $key count $table <stat> group $key
      (number of $things|how many $things|count) and (the|) <stat> <each> $key
    0.4 => select $key <stat> <stat2> group $key
      <stat> and <stat2> <each> $key
    0.5 => select $key $key2 count $table group $key $key2
      (how many|number of) $things (by|per|for each) $key and $key2
    0.3 => select $key $key2 <stat> group $key $key2
      <stat> (by|per|for each) $key and $key2
    0.4 => select $key share <part> group $key
      (what percentage of|what share of) $things <part>(,|) <each> $key
    0.3 => select $key kinds $key2 group $key
      how many (different|distinct) $key2.labels <each> $key
    0.5 => select $key <summary> group $key order <way> <summary>
      <summary> <each> $key, <way>
    0.4 => select $key count $table group $key order <way> count $table
      (number of|how many|count of) $things <each> $key, <way>
    0.5 => select $plain <summary> where $plain is V1 V2 group $plain
      (compare the|) <summary> (for|of) [$plain] (vs|versus|against|compared to) [$plain]( $things|)
    0.3 => select $plain count $table where $plain is V1 V2 group $plain
      how many [$plain] (vs|versus|compared to) [$plain] $things
    3 => select $key where ... group $key order <most> count $table limit one
      (which|what) $key (has|had|has got|accounts for) the <most> <things>
      (the|) $key with the <most> <things>
    0.6 => select $key group $key order <high> count $table limit one
      (which|what) $key has the <high> number of $things
    1.5 => select $key where ... group $key order desc count $table limit one
      <tell> most (common|frequent|common) $key <of>
      which $key (appears|comes up|occurs) (most often|the most|most)
    1 => select $key where ... group $key order asc count $table limit one
      <tell> (least common|rarest|least frequent) $key <of>
      which $key (appears|comes up|occurs) (least often|the least)
    0.4 => select $key count $table group $key order <most> count $table limit one
      which $key has the <most> $things(,|) and how many
    4 => select $key where ... group $key order <high> <summary> limit one
      (which|what) $key (has|had) the <high> <summary> <among>
      (the|) $key with the <high> <summary> <among>
    0.7 => select $key group $key order desc mean $size limit one
      (which|what) $key is (the|) $size.most on average
      which $key has the $size.most $things on average
    0.7 => select $key group $key order asc mean $size limit one
      (which|what) $key is (the|) $size.least on average
      on average, which $key has the $size.least $things
    0.7 => select $key group $key order <most> sum $tally limit one
      (which|what) $key has the <most> $tally.plural (in total|altogether|overall|combined)
    0.7 => select $key group $key order <most> count $table limit V1
      (which|the|) [<few>] $key.labels (with|that have) the <most> $things
    0.4 => select $key group $key order desc count $table limit V1
      (top|the|what are the) [<few>] most common $key.labels
    0.6 => select $key <summary> group $key order desc <summary> limit V1
      top [<few>] $key.labels by <summary>
    0.5 => select $key <summary> group $key order asc <summary> limit V1
      (bottom|lowest) [<few>] $key.labels by <summary>
    0.4 => select $key group $key order <most> count $table place V1
      which $key has the [<nth>] <most> $things
    0.3 => select $key group $key order <high> <summary> place V1
      which $key has the [<nth>] <high> <summary>
    2 => select $key where ... group $key having count $table <counted>
      (which|what) $key.labels have <counted> <things>
      (<show> the|) $key.labels (with|that have) <counted> <things>
    0.3 => select $key group $key having count $table > V1
      which $key.labels (appear|come up|occur) more than ([once]|[twice]|[<few>] times)
    0.8 => select $key group $key having mean $num <beyond $num>
      (which $key.labels have|$key.labels with) (an average|a mean) $num <beyond $num>
    0.6 => select $key group $key having sum $amount <beyond $amount>
      (which $key.labels have|$key.labels with) a (total|combined) $amount <beyond $amount>
    0.4 => select $key <summary> group $key having count $table <counted>
      <summary> <each> $key, (only|just|for) (those|$key.labels) with <counted> $things
  way: |
    1 => desc
      (highest first|descending|biggest first|high to low|largest at the top)
    1 => asc
      (lowest first|ascending|smallest first|low to high)
  two_rows: |
    1.5 => compare where $name is V1 V2 order desc $num
      (which|which one|who) has (the higher|a higher|the bigger|more) $num(,|:|) [$name] or [$name]
      (between|of|out of) [$name] and [$name], which has the (higher|greater) $num
    1.5 => compare where $name is V1 V2 order asc $num
      (which|which one) has (the lower|a lower|the smaller|less) $num(,|:|) [$name] or [$name]
      (between|of|out of) [$name] and [$name], which has the (lower|smaller) $num
    1 => compare where $name is V1 V2 order desc $scale
      (which is $scale.more(,|:|) [$name] or [$name]|is [$name] or [$name] $scale.more)
    1 => compare where $name is V1 V2 order asc $scale
      (which is $scale.less(,|:|) [$name] or [$name]|is [$name] or [$name] $scale.less)
    0.5 => compare where $name is V1 V2
      (compare [$name] (and|with|to)|[$name] (vs|versus)) [$name]
    2.5 => select - ( $table select $num where $name is V1 ) ( $table select $num where $name is V2 )
      <work> (difference|gap) in $num between [$name] and [$name]
      $num difference between [$name] and [$name]
      how much (higher|more|bigger) is the $num of [$name] than (that of|) [$name]
    0.8 => select - ( $table select $size where $name is V1 ) ( $table select $size where $name is V2 )
      how much $size.more is [$name] than [$name]
    0.8 => select - ( $table select $size where $name is V2 ) ( $table select $size where $name is V1 )
      how much $size.less is [$name] than [$name]
    0.8 => select - ( $table select $tally where $name is V1 ) ( $table select $tally where $name is V2 )
      how many more $tally.plural does [$name] have than [$name]
    0.4 => select / ( $table select $num where $name is V1 ) ( $table select $num where $name is V2 )
      <work> ratio of [$name]'s $num to [$name]'s
    2 => select sum $amount where $name is V1 V2
      <work> (total|combined) $amount (of|for) [$name] and [$name]
      $amount (of|for) [$name] (and|plus) [$name] (together|combined|added up|in total)
    0.5 => select mean $num where $name is V1 V2
      <work> average $num (of|for) [$name] and [$name]
    0.6 => select - ( $table select count $table where $plain is V1 ) ( $table select count $table where $plain is V2 )
      how many more [$plain] $things (are there|do we have|) than [$plain] (ones|$things)
    0.6 => select - ( $table select mean $num where $plain is V1 ) ( $table select mean $num where $plain is V2 )
      <work> difference in average $num between [$plain] and [$plain] $things
  # These need columns that few tables have.
  paired: |
    4 => where ...
      (<show> the|any|) $things (where the|whose|where) <against> (<more>||)
    1 => select count $table where ...
      (how many|number of|count the) $things (where the|whose) <against>
    0.7 => where $tally > $peer
      (which $things have|$things with) more $tally.plural than $peer.plural
    0.5 => where $tally < $peer
      (which $things have|$things with) fewer $tally.plural than $peer.plural
    3 => where <bound $num> <bound $peer>
      (<show>|which|) $things with (a|) $num <bound $num> (and|but|,) (a|) $peer <bound $peer>
      $num <bound $num>(,| and|) $peer <bound $peer>
    1.5 => select - $num $peer where <row>
      <work> (difference|gap) between (the|) $num and (the|) $peer (for|of) <row>
      $num (minus|less) $peer for <row>
    0.6 => select + $num $peer where <row>
      ($num plus $peer|$num and $peer added together|sum of $num and $peer) for <row>
    0.8 => select / $num $num2 where <row>
      <work> (ratio of $num to $num2|$num to $num2 ratio|$num divided by $num2) for <row>
    0.8 => order <high> - $num $peer limit one
      which $thing has the <high> (difference|gap) between $num and $peer
    0.6 => order <high> / $num $num2 limit one
      which $thing has the <high> (ratio of $num to $num2|$num to $num2 ratio)
    0.5 => select mean - $num $peer where ...
      <work> average (difference|gap) between $num and $peer <of>
    0.4 => select - sum $num sum $peer where ...
      total $num (minus|less) total $peer <of>
    0.5 => select sum * $price $tally where ...
      <work> (total|sum) of $price (times|multiplied by|x) $tally <of>
  dated: |
    4 => where ...
      (<show> the|any|) (<adj>||) $things <timed> (<more>||)
      which $things were ($date.did <days $date>|$year.did <years $year>)
      (<show>|) $things (with $date|with a $date|where the $date is) <days $date>
    1.5 => where ...
      (is there a|I need a|find me a|any|which) $thing (that|) $time.does <clock $time>
      $things with (a|) $time <clock $time> (<more>|)
    2 => select count $table where ...
      how many (<adj>||) $things (were|) <timed>
    2 => select <stat> where ...
      <work> <stat> (of|for) (<adj>||) $things <timed>
      <stat> <days $onlydate>
    1.2 => select year $date count $table where ... group year $date
      how many <things> (were|) $date.did (each|per|by|in each) year
      (number of|how many) <things> (per|by) year of $date
    1.2 => select month $date count $table where ... group month $date
      how many <things> (were|) $date.did (each|per|by|in each) month
      (number of|how many) <things> (per|by) month of $date
    1 => select month $onlydate count $table where ... group month $onlydate
      (number of|how many|count of) <things> (per|by|each) month
    0.7 => select year $onlydate count $table where ... group year $onlydate
      (number of|how many|count of) <things> (per|by|each) year
    1.2 => select month $onlydate <summary> where ... group month $onlydate
      (<summary> (per|by|for each) month|monthly <summary>|<summary> month by month) (for <some>||)
    0.8 => select year $onlydate <summary> where ... group year $onlydate
      (<summary> (per|by|for each) year|yearly <summary>|<summary> year by year) (for <some>||)
    0.5 => select month $onlydate <summary> where <in_year $onlydate> group month $onlydate
      <summary> (per|by) month <in_year $onlydate>
    0.8 => select month $onlydate where ... group month $onlydate order <most> count $table limit one
      (which|what) month (had|has|saw) the <most> <things>
    0.5 => select year $onlydate where ... group year $onlydate order <most> count $table limit one
      (which|what) year (had|has|saw) the <most> <things>
    0.7 => select month $onlydate group month $onlydate order <high> <summary> limit one
      (which|what) month (had|has) the <high> <summary>
    0.4 => select $onlyyear count $table where ... group $onlyyear
      (number of|how many) <things> (per|by|for each) year
    0.3 => select $onlyyear group $onlyyear order <most> count $table limit one
      (which|what) year (had|has|saw) the <most> $things
    0.7 => where ... order desc $recency limit one
      (what's the|<show> the|the|) (latest|most recent|last) <one>
    0.5 => where ... order asc $recency limit one
      (what's the|<show> the|the|) (earliest|very first) <one>
    0.5 => where ... order desc $recency limit V1
      (<show> the|the|) (last|latest|most recent) [<few>] <things>
    0.5 => where ... order <est> limit one
      (what's the|the|) <est> $thing <timed>
  via_up: |
    3 => ...
      (for|of|from|with|belonging to|linked to) <some up>
    1 => ...
      (whose|where the) $up:thing('s|) <clause up>
    3 => $up:name is V1
      (for|of|from|for the $up:thing|for $up:thing) [$up:name]
  linked: |
    3 => where ...
      (<show> the|<show> all|) (<adj>||) $things <via_up>
      $things <tail> <via_up>
    2 => select count $table where ...
      (how many|number of|count the) (<adj>||) $things <via_up>
    1 => select count $table where $up:name is V1
      how many $things (does [$up:name] have|has [$up:name] got|are there for [$up:name])
    2.5 => select <stat> where ...
      <work> <stat> (of|for) (<adj>||) $things <via_up>
    1 => select <listed> where ...
      (<show> the|) <listed> of (the|) $things <via_up>
    1 => where ... order <extreme> limit one
      (which $thing <via_up> has|the $thing <via_up> with) the <extreme>
    1.2 => select $col $up:col where ...
      (<show> the|) $col (of|for) (the|) <things> (and|with|along with) (the|their) $up:thing('s|) $up:col
    1 => select $up:col where <row>
      <tell> $up:col of (the $up:thing (of|for) <row>|<row>'s $up:thing)
    0.6 => select $up:name where ... order <extreme> limit one
      <tell> $up:name of the $up:thing (of|for|behind) the <one> with the <extreme>
    1.2 => select $up:key count $table where ... group $up:key
      (how many|number of) <things> <each> $up:thing $up:key
    1.2 => select $up:key <stat> group $up:key
      <stat> (of $things|) <each> $up:thing $up:key
    0.8 => select $up:key group $up:key order <most> count $table limit one
      which $up:thing $up:key has the <most> $things
    0.6 => select $up:key group $up:key order <high> <summary> limit one
      which $up:thing $up:key has the <high> <summary>
    3 => where ... lacks ( $down:table )
      (<show> the|any|) (<adj>||) $things (with no|without any|that have no|that don't have any|that never had any) $down:things
      which (<adj>||) $things (have no|don't have any|have never had any|lack|haven't got any) $down:things
    1 => where ... has ( $down:table )
      (which (<adj>|) $things have|(<adj>|) $things with) (at least one $down:thing|any $down:things|some $down:things|a $down:thing)
    2 => where has ( $down:table where ... )
      (which $things have|$things with|<show> the $things that have) (any|) <some down>
    1.5 => where lacks ( $down:table where ... )
      (which $things have no|$things with no|$things without any|$things that don't have any) <some down>
    0.8 => select count $table where lacks ( $down:table )
      how many $things (have no|don't have any|are without|never had any) $down:things
    0.6 => select count $table where has ( $down:table where ... )
      how many $things have (any|) <things down>
    0.6 => select <listed> where lacks ( $down:table )
      (<show> the|) <listed> of (the|) $things (with no|without|that have no) $down:things
    2 => select $name count $down:table group $id
      (how many|number of|count of) $down:things (per|for each|by) $thing
      how many $down:things does each $thing have
    2 => select $name <stat down> group $id
      <stat down> (of $down:things|of the $down:things) (per|for each|by) $thing
      for each $thing, the <stat down> of (its|their) $down:things
    2.5 => select $name where ... group $id order <most> count $down:table limit one
      (which|what) <one> has the <most> $down:things
      (the|) $thing with the <most> $down:things
    1.5 => select $name group $id order <high> <summary down> limit one
      which $thing has the <high> <summary down> (of|across|in) (its|their|) $down:things
    0.7 => select $name group $id order desc count $down:table limit V1
      (top [<few>] $things by number of|the [<few>] $things with the most) $down:things
    1.5 => select $name group $id having count $down:table <counted>
      (which $things have|$things with|<show> the $things that have) <counted> $down:things

  # What the table does not say.
  lacking: |
    3 => V1
      (with|with|having) [$other:flag.noun]
      (that are|which are) [$other:flag.adj]
    1 => V1
      (with|with a) [$other:plain $other:plain.label]
    1 => V1
      with (at least|more than||) [$other:tally.bare $other:tally.plural]
    1.5 => V1
      (with a|with) [$other:num.label] (over|under|above|below|at least) $other:num.value
  absent: |
    1 => V1
      [$other:col.label]
  borrowed: |
    2 => unknown <lacking>
      (<show>|any|do you have any|I'm looking for|) $things <lacking>
    4 => where ... unknown <lacking>
      (<show>|any|are there any|) <adj> $things <lacking>
      (<show>|any|) $things <tail> (and|,) <lacking>
      (<show>|any|) $things <lacking> <more>
    1 => select count $table where ... unknown <lacking>
      (how many|number of|count the) (<adj>|) $things <lacking>
    0.7 => select <stat> unknown <lacking>
      <work> <stat> (of|for) $things <lacking>
    0.7 => order <est> limit one unknown <lacking>
      (what's the|the|) <est> $thing <lacking>
    3 => where <row> topic <absent>
      <tell> <absent> (of|for) <row>
      what's <row>'s <absent>
    1 => where <row> topic V1
      (does <row> have [$other:flag.noun]|is <row> [$other:flag.adj]|how many [$other:tally.plural] does <row> have)
    0.7 => select $col where <row> topic <absent>
      <tell> ($col and <absent>|<absent> and $col) (of|for) <row>
    1.5 => where ... topic V1
      <work> (average|total|median|highest|lowest) [$other:num.label] (of|for) (the|) <things>
    1 => where ... topic V1
      (which|what) <one> has the ((highest|lowest) [$other:num.label]|(most|fewest) [$other:tally.plural])
    0.5 => topic V1
      (how many|number of) $things (per|by|for each) [$other:key.label]
  borrowed_next: |
    2 => where <some> >> unknown <lacking>
      <then> (only|just|only the|any) ones <lacking>
      <then> any of <them> <lacking>
    2 => select $col where <row> >> topic <absent>
      <then> (what's its|what about its|what is the|and the|its) <absent>
    1 => where <some> >> topic V1
      <then> (what's their|their|what is the) (average|total|median) [$other:num.label]
    1.5 => where <some> >> cannot
      <then> why (is that|is that so|are there so few|so many|do you think that is)
      <then> (is that going to|will that) (go up|change|drop) (next year|next month|in future)
      <then> (what's the|) (standard deviation|variance) of their $num
      <then> (does|is) their $num (correlate|correlated) with $num2
  cannot: |
    1 => cannot
      (is there a|what's the|any|how strong is the) (correlation|relationship|link|connection) between $num and $num2 (<of>|)
      (does|do you think) $col (affect|influence|drive|predict|have an effect on) (the|) $num
      (is $num correlated with|correlate $num with|run a regression of $num on) $num2
      (forecast|predict|project|can you estimate|can you predict) (the|) (<stat>|$num|number of $things) (for|) (next year|next month|next quarter|the next 5 years)
      what will (the $num of <row>|the <stat>) be (next year|in five years|in future|next season)
      (what's the trend in|is there a trend in|any seasonal pattern in|what's the growth rate of|show the moving average of) $num (<of>|)
      is (the|) $num (trending up|trending down|going up or down|rising or falling) (over time|lately|)
      why (is|was) the $num (of|for) (<row>|<some>) so (high|low)
      (why are there so (many|few)|explain why we have so (many|few)|what's the reason for all the) <some>
      why does <row> have the <extreme>
      <work> (standard deviation|variance|std dev|90th percentile|interquartile range|skew) (of|in) (the|) $num (<of>|)
      (what's the longest (streak|run) of|how many consecutive|the most consecutive) <some>
      how many $things in a row <do>
      (which|what) $thing (comes|is listed|came|is) (right|just|immediately|directly|) (after|before) <row> (in the list|in the table|)
      (what's|who's) (next after|the one before|the row after|the row above|listed below) <row>
      (what if|what would happen if|suppose) (we|I) (raised|doubled|cut|halved|lowered) the $num (of <row>|of <some>|by 10%|)
      if (the|) $num (went up|dropped|rose) (by|) (5|10|20)%, (what would the <stat> be|how would that change things)
      (running total|cumulative sum|rolling average) of $amount (<of>|)
      (are there any outliers in|is the difference significant for|anything unusual about) (the|) $num
  # The same two filters, as alternatives and together.
  joined: |
    3 => where or ( ... )
      (<show>|which|any|) $things (that are|who are|which are|are|) (either|||) <single> or <single2>
      (either|||) <single> or <single2>(|| ones| $things| will do|, either is fine)
    1.5 => where or ( ... )
      (<show>|) $things (that|who) are <single> or (have|with) <single_had>
      (<show>|) $things with <single_had> or (with|||that have) <single_had2>
    2.5 => where or ( $plain is V1 $sort is V2 )
      (a|I want a|) [$plain] ($thing|one) or a [$sort]
      [$plain] $things or [$sort.values]
    1 => select count $table where or ( ... )
      how many ($things|) are (either||) <single> or <single2>
    0.7 => where ... or ( <single> <single2> )
      <adj> $things that are (either||) <single> or <single2>
    2.5 => where ...
      (<show>|which|any|) $things (that are|who are|which are|are|) (both|||) <single> and <single2>
      <single> and <single2>(|| ones| $things)
      (<show>|) $things (that|who) are <single> and (have|with) <single_had>
    0.7 => select count $table where ...
      how many ($things|) are (both||) <single> and <single2>
  ends: |
    2 => where ... order asc $num limit V1
      (<show>|what are|) (the|) (bottom|lowest|bottom) [<few>] (<things>|$things|) (by|on|for) $num
    2 => where ... order desc $num limit V1
      (<show>|what are|) (the|) (top|highest|top) [<few>] (<things>|$things|) (by|on|for) $num
    2 => where ... order asc $price limit one
      (what's the|which is the|the|) cheapest (<one>|<one>|<adj>|<adj> <placed>) (<tail>||)
    1 => where $price little ...
      (a|I need a|any|) (cheap|cheap|budget|low cost) (<adj> $thing|$thing <tail>|<adj> one)
  # One column is both bounded and ordered, or summed.
  bounded: |
    4 => where ... $price < V1 order asc $price limit one
      (the|what's the|which is the|) cheapest (<one>|<adj>|<adj> one) (under|below|for less than) [$price.full]
    3 => where <adj> $price < V1 <tails> order asc $price limit one
      (the|what's the|) cheapest <adj> ($thing|one|) (under|below) [$price.full] <tails>
    1 => where ... $price < V1 order desc $price limit one
      (the|what's the|) (most expensive|dearest) <one> (under|below) [$price.full]
    2 => where <bound $scale> order asc $scale limit one
      (the|what's the|) $scale.least $thing with (a|) $scale <bound $scale>
    2 => where <bound $scale> order desc $scale limit one
      (the|what's the|) $scale.most $thing with (a|) $scale <bound $scale>
    1 => select mean $num where <bound $num>
      <work> average $num of (the|) $things with (a|) $num <bound $num>
    1 => where <bound $num> order asc $num
      $things with (a|) $num <bound $num>, (lowest $num first|sorted by $num)
  greeting: |
    1 => none
      (hello|hi|hey|hiya|hello there|hi there|good morning|good afternoon|good evening|morning|hey there|howdy|yo)
      (hello,|hi,|) (what can you do|who are you|are you a bot|how does this work|is anyone there|help)
      (thanks|thank you|cheers|great, thanks|ok thanks|bye|that's all|goodbye)
  after_best: |
    3 => where <maybe> order <est> limit one >> where ... order <est>
      (any|are there any|got any) (<adj>|<adj> ones|<placed>|<adj> <placed>|with <having>)
    1 => where <filters> order asc $price limit one >> where $recency > V1 order asc $price
      any (newer|more recent) than [$recency.year]
    3 => where <filters> order <est> >> select count $table where ...
      how many (are <adj>|are <being>|have <having>)
    2 => where <filters> order <est> limit one >> select count $table where ...
      how many (are <adj>|are <being>|have <having>)
  # The same item of a list, wanted and unwanted.
  avoiding: |
    5 => where $held isnt V1 ...
      (any|anything|something|<show>|got anything|what's|) [$held]( |-)free (<tail>||)
      (<show>|do you have|) [$held]( |-)free (<adj>||) $things
      (<adj>|) $things (free of|free from|that are free of|with no|without any|that don't contain) [$held]
    3 => where $held isnt V1 ...
      (I'm allergic to|my (wife|son|friend) is allergic to|I can't have|I have to avoid|I'm intolerant to|keep me away from) [$held] (, <bit>||)
      (<some>,|) (I have a|he has a|) [$held] (allergy|intolerance)
    1.5 => where $held isnt V1 V2
      (allergic to|I'm allergic to|we can't have|free from|nothing with) [$held] (and|or) [$held]
      [$held]( |-)free (and|,) [$held]( |-)free ($things|)
    1 => select count $table where $held isnt V1
      how many ($things|) are [$held]( |-)free
    0.7 => where $held isnt V1 order <est> limit one
      (the|what's the) <est> [$held]( |-)free ($thing|one)
    5 => where $held is V1 ...
      (<show>|any|) (<adj>||) $things (with|containing|that contain|made with|that have) [$held]
      (which|what) ($things|ones) (have|contain|have got) [$held] (in|in them||)

  # Follow-ups. Only the meanings of `shape` and `earlier` are used.
  shape: |
    4 => where
      ()
    2 => select count $table
      ()
    3 => select <stat>
      ()
    1.5 => select <listed>
      ()
    2 => order <extreme> limit one
      ()
    0.6 => order <extreme> limit [<digit>]
      ()
    0.4 => order <sorting>
      ()
    0.6 => select $key count $table group $key
      ()
    0.6 => select $key <summary> group $key
      ()
    0.6 => select $key group $key order <high> <summary> limit one
      ()
    0.3 => select distinct $key
      ()
  filters: |
    3 => ...
      <adj>
      <bit>
    1 => ...
      <bit> <bit2>
  maybe: |
    1 => ...
      ()
    1 => ...
      <filters>
  earlier: |
    1 => where <filters>
      ()
    2 => <shape> where <maybe>
      ()
  changed: |
    4 => <shape> where <maybe> $plain is [$plain] >> <shape> where $plain is V1
      <and> (for [$plain]|[$plain]|[$plain]|the [$plain] ones|[$plain] $things)
      (same for|same but|same again for|do the same for|now do|make that|sorry, I meant|no,|actually) [$plain]
      [$plain] (instead|then|?)
    2 => <shape> where <maybe> $town is [$town] >> <shape> where $town is V1
      <and> (in|in|for|) [$town]
    1.5 => <shape> where <maybe> $cat is [$cat] >> <shape> where $cat is V1
      <and> (for|with|) $cat [$cat]
      (change|switch) the $cat to [$cat]
    3 => <shape> where <maybe> $when is [$when.year] >> <shape> where $when is V1
      <and> (in|in|for|) [$when.year]
      same (for|thing for|in) [$when.year]
    2 => <shape> where <maybe> $date is [<month>] >> <shape> where $date is V1
      <and> ((in|for|) [<month2>]|[<lately>])
    1 => <shape> where <maybe> $when is [$when.year] >> <shape> where <in_year $when>
      <and> <in_year $when>
    1.2 => <shape> where <maybe> $num > [$num] >> <shape> where $num > V1
      (<and>|try|make it|let's say) (over|above|more than) [$num]
      (make (that|it)|change (that|it) to|try) [$num] (instead|)
    1.2 => <shape> where <maybe> $num < [$num] >> <shape> where $num < V1
      (<and>|try|make it|let's say) (under|below|less than) [$num]
      (make (that|it)|change (that|it) to|try) [$num] (instead|)
    0.5 => <shape> where <maybe> $num <= [$num.low] >> <shape> where $num <= V1
      (I could (go|stretch) to|raise (that|it) to|ok up to|make it) [$num.high]
    0.7 => <shape> where <maybe> $flag yes >> <shape> where $flag no
      <and> (the ones|those|) (without $flag.noun|that aren't $flag.adj|with no $flag.noun)
    3 => select <columns> where $name is [$name] >> select <columns> where $name is V1
      <and> (for||) [$name]('s||)
      same for [$name]
    0.5 => where <maybe> $plain is [$plain] >> where $plain also V1
      ([$plain] (too|as well|is fine too|would also do)|(include|add) [$plain] (too|as well)|or [$plain])
  narrowed: |
    4 => <shape> where <maybe> >> <shape> where ...
      <then> (only|just|only the|just the|now only the) <adj> (ones|ones|$things|)
      <then> (only|just) (the ones|those|ones) <tails>
      <then> (<adj>|<placed>) only
    2.5 => <shape> where <maybe> >> <shape> where ...
      (narrow (it|that) (down|) to|limit (it|that) to|filter (that|it|) to|restrict it to|keep only|same but only|same for) (those|the ones) <tails>
      (and|but|also|but only) <tail>
    3 => where <filters> >> where ...
      <then> (which|do any|any) of <them> <do>
      <then> (of|among|out of) <them>, which <do>
      <then> which ones <do> (and <do2>||)
      (it|they) (must|should|need to) (be <being>|have <having>) (too|as well|)
      (also|and|oh and|plus) <bit>
    1 => <shape> where <maybe> >> <shape> where $plain isnt V1
      <then> (exclude|leave out|without|drop|remove|not|take out|ignore|not counting) the [$plain] ones
      <then> (excluding|except|but not|apart from) [$plain]
    0.4 => <shape> where <maybe> >> <shape> where $name isnt V1
      <then> (excluding|apart from|other than|not counting|leave out) [$name]
    1.2 => where <maybe> order <est> limit one >> where ... order <est>
      (any|are there any|got any|do you have any) (<adj>|<adj> ones|<placed>|<adj> ones <tail>|<adj> <placed>|with <having>)
    0.3 => where <filters> >> where $scale lower
      (anything|something|got anything|any) $scale.less
    0.3 => where <filters> >> where $scale higher
      (anything|something|got anything|any) $scale.more
  seen: |
    5 => where <filters>
      ()
    1.5 => select count $table where <filters>
      ()
    1 => select <stat> where <filters>
      ()
    0.7 => select <listed> where <filters>
      ()
  about_them: |
    2 => where <filters> >> select count $table
      <then> (how many|how many is that|how many are there|how many of <them> are there|count <them>|how many in total|what's the count)
    2 => <seen> >> select count $table where ...
      <then> how many of <them> <do>
      <then> of <them>, how many <do>
    0.6 => where <maybe> order <est> >> select count $table where ...
      <then> how many (are <adj>|<do>)
    3 => <seen> >> select <stat>
      <then> (what's their|what is their|their|give me their) <stat>
      <then> (what's the|) <stat> (of|for|across) <them>
    2.5 => <seen> >> select <listed>
      <then> (what are their|show their|give me their|list their|their|just their|I need their) <listed>
      <then> <listed> (of|for) <them>
    1 => select count $table where <filters> >> where
      <then> (which ones|list them|show them|show me them|which are they|who are they|what are they|name them|can I see them)
    1.3 => <seen> >> order <est> limit one
      <then> (which is the|which one is the|what's the|which is|the) <est> (one|of <them>||)
    1.3 => <seen> >> order <extreme> limit one
      <then> which (one|of <them>|) has the <extreme>
    0.8 => <seen> >> order <est> limit V1
      <then> (just the|show the|the|only the) [<few>] <est> (ones|of <them>|)
    0.5 => <seen> >> order desc $num limit V1
      <then> top [<few>] (of <them>|) by $num
    0.5 => <seen> >> order asc $num limit V1
      <then> bottom [<few>] (of <them>|) by $num
    1.3 => where <filters> >> order <sorting>
      <then> (sort|order|arrange) (<them>|that|it|) by <sorting>
    0.4 => where <filters> >> order <est>
      <then> (put the|) <est> first
    0.5 => select <listed> where <maybe> >> select <listed> order <sorting>
      <then> (sort|order) (<them>|that|it|) by <sorting>
    0.7 => <seen> >> select share <part>
      <then> what (percentage|share|proportion|percent) of <them> <part>
    0.6 => <seen> >> select distinct $key
      <then> (what|which) (different|) $key.labels (are there among <them>|do they cover|do they come in)
    0.4 => <seen> >> select kinds $key
      <then> how many (different|distinct) $key.labels (is that|among <them>|do they have)
    0.7 => <seen> >> select $key count $table group $key
      <then> how many of <them> <each> $key
    0.6 => <seen> >> select $key group $key order <most> count $table limit one
      <then> which $key has the <most> (of <them>|$things among <them>)
    2.5 => select $col where <row> >> select <columns>
      <then> (what's its|what about its|its|what's their|what about the|and the) <columns>
    0.6 => select $col where <row> >> select $flag
      <then> (is it $flag.adj|does it have $flag.noun)
    0.5 => select $col where <row> >> check <checked>
      <then> is it <checked>
    1.5 => where <maybe> order <extreme> limit one >> select <columns> order <extreme> limit one
      <then> (what's its|what is its|its|what's that one's) <columns>
  varied: |
    3 => select sum $amount where <maybe> >> select <statistic> $amount
      <and> the <statistic>
    1.2 => select mean $num where <maybe> >> select median $num
      (<and> the median|median (instead|?|please)|use the median instead|what's the median)
    0.6 => select median $num where <maybe> >> select mean $num
      <and> the (mean|average)
    1 => select <statistic> $amount where <maybe> >> select sum $amount
      (<and> the (total|sum)|and in total|and altogether|what's the total)
    0.8 => select max $num where <maybe> >> select min $num
      <and> the (lowest|minimum|min|smallest)
    0.8 => select min $num where <maybe> >> select max $num
      <and> the (highest|maximum|max|largest)
    0.5 => select mean $num where <maybe> >> select max $num
      <and> the (highest|maximum|max)
    2 => select <statistic> $num where <maybe> >> select <statistic> $num2
      (<and> (the|for|)|same for|same thing for) $num2
    0.7 => select $key sum $amount where <maybe> group $key >> select $key <statistic> $amount group $key
      (same with the <statistic>|<statistic> instead|use the <statistic> instead|<and> the <statistic> for each)
    0.6 => select $key mean $num where <maybe> group $key >> select $key mean $num2 group $key
      (<and>|same for) $num2
    1.2 => where <maybe> order desc $num limit one >> order asc $num limit one
      <and> the (lowest|smallest|least|bottom one|opposite)
    1.2 => where <maybe> order asc $num limit one >> order desc $num limit one
      <and> the (highest|biggest|most|top one|opposite)
    0.7 => where <maybe> order desc $scale limit one >> order asc $scale limit one
      <and> the $scale.least( one|)
    0.7 => where <maybe> order asc $scale limit one >> order desc $scale limit one
      <and> the $scale.most( one|)
    0.8 => where <maybe> order <high> $num limit one >> order <high> $num2 limit one
      (<and> (by|for)|same for|same but by) $num2
    1 => where <maybe> order <extreme> limit one >> order <extreme> place V1
      (<and> the [<nth>]|(who's|what's|which is|which comes) [<nth>])
    1 => where <maybe> order desc $num limit one >> order desc $num limit V1
      (<and> the|show the|give me the|make it the|) top [<few>]
    0.7 => where <maybe> order desc $num limit [<digit>] >> order asc $num limit V1
      <and> the bottom [<few>]
    0.6 => where <maybe> order <sorting> >> order <sorting> limit V1
      <then> (just|only|show only) the first [<few>]
    0.3 => where <maybe> order asc $num >> order desc $num
      (reverse (it|that|the order)|the other way round|highest first instead|descending instead|flip the order)
    0.3 => where <maybe> order desc $num >> order asc $num
      (reverse (it|that|the order)|the other way round|lowest first instead|ascending instead|flip the order)
    0.8 => select $key where <maybe> group $key order desc count $table limit one >> select $key group $key order asc count $table limit one
      (<and> the (fewest|least|least common|rarest)|which has the (fewest|least))
    0.6 => select $key where <maybe> group $key order desc <summary> limit one >> select $key group $key order asc <summary> limit one
      (<and> the|which has the) (lowest|smallest)
    0.4 => select $key where <maybe> group $key order asc <summary> limit one >> select $key group $key order desc <summary> limit one
      (<and> the|which has the) (highest|biggest)
    2 => select <stat> where <maybe> >> select $key <stat> group $key
      (<then>|<and>) (for each|per|by) $key
      <then> (break (that|it) down|split (that|it)|group (that|it)|show that) by $key
    1.2 => select count $table where <maybe> >> select $key count $table group $key
      (<then>|<and>) (for each|per|by) $key
      <then> (break (that|it) down|split (that|it)) by $key
    0.8 => select $key <summary> where <maybe> group $key >> select $key2 <summary> group $key2
      (<and>|same) (by|per|for each) $key2 (instead|)
    0.8 => select <summary> where <maybe> >> select month $onlydate <summary> group month $onlydate
      (<then>|<and>|break that down) (by month|per month|month by month)
    0.5 => select count $table where <maybe> >> select year $onlydate count $table group year $onlydate
      (<then>|<and>|split that) (by year|per year|year by year)
    0.7 => select $key <summary> where <maybe> group $key >> select $key group $key order <high> <summary> limit one
      <then> which (is|one is|$key is) (the|) <high>
    0.5 => select $key count $table where <maybe> group $key >> select $key count $table group $key having count $table <counted>
      <then> (only|just) (those|the ones|$key.labels) with <counted>
    0.8 => select $col where <filters> >> select $col $col2
      <then> ((add|include|also show) (the|their) $col2|(with|show) (the|their) $col2 (too|as well))
  widened: |
    2 => <shape> where $cat is [$cat] <maybe> >> <shape> drop $cat
      <then> (forget|forget about|drop|remove|ignore|never mind|take off) the $cat( filter| condition||)
    1.2 => <shape> where $num < [$num] <maybe> >> <shape> drop $num
      <then> (forget|drop|remove|ignore|without) the $num (limit|filter|condition|)
    0.6 => <shape> where $flag yes <maybe> >> <shape> drop $flag
      <then> (forget|drop|remove|ignore) the $flag (bit|filter|requirement)
    1.2 => where $cat is [$cat] <filters> >> any $cat
      (actually|ok|) (any $cat( is fine| will do|)|I don't mind (the|which) $cat|$cat doesn't matter)
    1 => <shape> where $cat is [$cat] <maybe> >> <shape> drop $cat
      (<and>|same) (across all|for all|over all) $cat.labels
    1 => select <stat> where <filters> >> new select <stat>
      <and> (overall|for all $things|across the whole table|for everything|across all of the $things)
    0.8 => where <filters> >> new order <est> limit one
      <then> (what's the|the|) <est> ($thing|one|) (overall|of all|out of everything|in the whole list)
    0.4 => where <filters> >> new select count $table
      <then> how many $things (are there|do we have) (overall|in the whole table|, with no filters)
