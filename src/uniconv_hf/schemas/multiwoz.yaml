# MultiWOZ's five evaluated domains, with slots named as in its version 2.2. docs/schema.md explains the fields.
format_version: 1

domains:
  restaurant:
    nouns: [restaurant, place to eat, place to dine, somewhere to eat]
    key: name
    booking: [bookpeople, bookday, booktime]
    slots:
      name: &name
        kind: name
        phrases: ["called {}", "named {}"]
        questions: ["What is its name?", "Do you have a particular one in mind?"]
      food:
        label: food type
        columns: [cuisine]
        phrases: ["serving {} food", "that serves {} food", "with {} cuisine", "that does {}"]
        questions: ["What kind of food would you like?", "Is there a type of cuisine you prefer?"]
        cue: food|cuisine
      pricerange: &pricerange
        kind: choice
        label: price range
        columns: [price, price level, budget]
        values: [cheap, moderate, expensive]
        phrases: ["in the {} price range", "that is {}", "with {} prices"]
        questions: ["What price range would you like?", "Do you have a price range in mind?"]
        cue: price range|price|budget
      area: &area
        kind: choice
        columns: [location, district, neighbourhood, neighborhood]
        values: [centre, north, south, east, west]
        phrases: ["in the {}", "in the {} of town", "in the {} part of town", "on the {} side"]
        questions: ["Which part of town would you like?", "Do you have an area in mind?"]
        cue: area|part of (?:the )?(?:town|city)|side of town|location
      bookpeople: &bookpeople
        kind: count
        filter: none
        label: number of people
        phrases: ["for {} people", "for {}", "for {} of us", "for a party of {}"]
        questions: ["For how many people?", "How many people will there be?"]
        pattern: >-
          (?i)\b(\d+|one|two|three|four|five|six|seven|eight|nine|ten)(?=
          (?:people|persons?|guests?|adults?|diners|passengers?|(?:train )?tickets?|seats?)\b)|(?:party
          of|table for|group of|(?:booked|reservations?|booking) for)
          (\d+|one|two|three|four|five|six|seven|eight|nine|ten)\b(?![:.]\d| ?(?:nights?|days?|[ap]m))
        cue: how many (?!nights|days|stars)|number of (?:people|guests|tickets)
      bookday: &bookday
        kind: choice
        filter: none
        label: booking day
        values: &days [monday, tuesday, wednesday, thursday, friday, saturday, sunday]
        phrases: ["on {}", "for {}", "this {}"]
        questions: ["Which day would you like?", "What day should I book it for?"]
        cue: (?:what|which) (?:day|date)\b|the day\b
      booktime:
        kind: time
        filter: none
        label: booking time
        earliest: "10:00"
        phrases: ["at {}", "for {}", "around {}"]
        questions: ["At what time?", "What time would you like the table?"]
        cue: \btime\b
      address: &address
        tracked: false
        columns: [street, street address]
        cue: address|\bwhere (?:is it|is that|are they)\b
        pattern: >-
          (?i)\b\d+(?: ?- ?\d+)?[a-z]?,? (?:(?!in |on |at |is |and |of )[a-z']+ ){1,2}(?:road|rd|street|st|lane|way|avenue|parade)\b(?:,?
          (?:city cent(?:re|er)|fen ditton|cherry hinton|chesterton))?
      phone: &phone
        kind: code
        tracked: false
        label: phone number
        columns: [telephone, tel, telephone number, phone no]
        cue: phone|contact number
        example: 07700 900123
        pattern: \(?\b0\d{2,4}\)?[ -]?\d{3}[ -]?\d{3,4}\b|\b\d{9,12}\b
      postcode: &postcode
        kind: code
        tracked: false
        columns: [postal code, zip, zip code]
        cue: post ?(?:al )?code|\bzip
        pattern: (?i)\b(?:c\.? ?b|p\.?e)\.? ?\d{1,2},? ?\d ?[a-z]\.? ?[a-z]\b
      ref: &ref
        kind: code
        tracked: false
        label: booking reference
        cue: \breference|confirmation|\bref\b|(?:reservation|booking) (?:number|code)
        pattern: \b(?=[A-Z]*\d)[A-Z0-9]{8}\b|\b(?=[a-z]*\d)(?=\d*[a-z])[a-z0-9]{8}\b

  hotel:
    nouns: [hotel, place to stay, somewhere to stay, room]
    key: name
    booking: [bookpeople, bookday, bookstay]
    slots:
      name: *name
      type:
        kind: choice
        values: [guesthouse, hotel]
        phrases: ["that is a {}"]
        questions: ["Would you like a hotel or a guesthouse?"]
        cue: type of
      pricerange: *pricerange
      area: *area
      stars:
        kind: count
        label: star rating
        values: ["0", "1", "2", "3", "4", "5"]
        phrases: ["with {} stars", "with a {} star rating", "rated {} stars"]
        questions: ["How many stars would you like?", "Do you have a star rating in mind?"]
        pattern: (?i)\b(\d|zero|one|two|three|four|five)(?=[ -]?stars?\b)|(?:rating|star) (?:of|is) (\d|zero|one|two|three|four|five)\b
        cue: stars?\b
      parking:
        kind: boolean
        values: ["yes", "no"]
        columns: [free parking]
        phrases: ["with parking", "with free parking", "that has free parking"]
        questions: ["Do you need parking?"]
        cue: parking
      internet:
        kind: boolean
        values: ["yes", "no"]
        columns: [wifi, free wifi]
        phrases: ["with internet", "with free wifi", "that has wifi", "with wi-fi"]
        questions: ["Do you need internet?"]
        cue: internet|wi ?-? ?fi
      bookpeople: *bookpeople
      bookday:
        kind: choice
        filter: none
        label: booking day
        values: *days
        phrases: ["from {}", "starting {}", "starting on {}", "arriving {}"]
        questions: ["Which day will you arrive?", "What day would you like to check in?"]
        cue: (?:what|which) (?:day|date)\b|check ?-? ?in|when (?:will|would|do)
      bookstay:
        kind: count
        filter: none
        label: number of nights
        phrases: ["for {} nights", "staying {} nights", "for {} days"]
        questions: ["For how many nights?", "How long will you be staying?"]
        pattern: (?i)\b(\d+|one|two|three|four|five|six|seven|eight)(?=[ -](?:nights?|days?)\b)
        cue: how many (?:nights|days)|how long
      address: *address
      phone: *phone
      postcode: *postcode
      ref: *ref

  attraction:
    nouns: [attraction, place to visit, something to do, place to go]
    key: name
    slots:
      name: *name
      type:
        kind: choice
        values: [architecture, boat, cinema, college, concert hall, entertainment, multiple sports, museum,
                 nightclub, park, swimming pool, theatre]
        phrases: ["of the {} type", "like a {}", "such as a {}"]
        questions: ["What type of attraction would you like?", "What kind of place are you interested in?"]
        cue: (?:type|kind|sort) of
      area: *area
      entrancefee:
        tracked: false
        label: entrance fee
        columns: [price, admission]
        pattern: &money (?i)£ ?\d+(?:\.\d+)?|\b(?:\d+(?:\.\d+)?|one|two|three|four|five) ?(?:pounds?|gbp|gpb)\b|\b\d+\.\d\d\b
        cue: \bfees?\b|admission|entrance|\bcost|charge|price
      openhours:
        tracked: false
        label: opening hours
        cue: hours|\bopen|\bclos(?:e|es|ing)\b(?! to| by)
      address: *address
      phone: *phone
      postcode: *postcode

  train:
    nouns: [train, train ticket]
    key: trainid
    needs: [departure, destination, day]
    booking: [bookpeople]
    buckets: [1, 3, 6, 11, 41]
    slots:
      departure:
        kind: place
        phrases: ["from {}", "leaving from {}", "departing {}", "out of {}"]
        questions: ["Where are you leaving from?", "Where will you be departing from?"]
        cue: &from \bfrom\b|\bleav|\bdepart|\bpick|\bout of\b
      destination:
        kind: place
        phrases: ["to {}", "going to {}", "heading to {}", "into {}"]
        questions: ["Where are you going?", "What is your destination?"]
        cue: &to \b(?:in)?to\b|\barriv|destination|\bfor\b|\bgoing\b|\bhead|\bdrop|\breach
      day:
        kind: choice
        values: *days
        phrases: ["on {}", "for {}", "this {}"]
        questions: ["Which day are you travelling?", "What day would you like to travel?"]
        cue: (?:what|which) (?:day|date)\b
      leaveat:
        kind: time
        filter: at_least
        label: departure time
        phrases: ["leaving after {}", "at {}", "that leaves at {}", "after {}"]
        questions: ["When would you like to leave?", "What time do you want to depart?"]
        cue: &leave \bleav|\bdepart|\bpick|\bafter\b
      arriveby:
        kind: time
        filter: at_most
        label: arrival time
        phrases: ["arriving by {}", "that arrives before {}", "to get there by {}", "getting in by {}"]
        questions: ["When do you need to arrive?", "What time would you like to arrive by?"]
        cue: &arrive \barriv|\bget(?:s|ting)? (?:you |in|to|there)|\bbefore\b|\bby\b
      bookpeople:
        kind: count
        filter: none
        label: number of people
        phrases: ["for {} people", "for {}", "for {} of us", "with {} tickets"]
        questions: ["How many tickets do you need?", "For how many people?"]
        pattern: >-
          (?i)\b(\d+|one|two|three|four|five|six|seven|eight|nine|ten)(?=
          (?:people|persons?|adults?|passengers?|(?:train )?tickets?|seats?)\b)
        cue: how many|number of (?:people|tickets)
      trainid:
        kind: code
        tracked: false
        label: train ID
        pattern: (?i)\btr ?\d{3,5}\b
      price:
        tracked: false
        pattern: *money
        cue: price|\bcost|\bfee\b|\bfare\b
      duration:
        tracked: false
        label: travel time
        cue: travel time|duration
        pattern: (?i)\b(?:\d+ hours? (?:and )?)?\d+[ -]?min(?:ute)?s?\b
      ref: *ref

  taxi:
    nouns: [taxi, cab]
    booking: [departure, destination, leaveat|arriveby]
    slots:
      departure:
        kind: place
        phrases: ["from {}", "picking me up at {}", "leaving from {}"]
        questions: ["Where should the taxi pick you up?", "Where will you be departing from?"]
        cue: *from
      destination:
        kind: place
        phrases: ["to {}", "going to {}", "to take me to {}"]
        questions: ["Where are you going?", "What is your destination?"]
        cue: *to
      leaveat:
        kind: time
        label: departure time
        phrases: ["leaving at {}", "at {}", "leaving after {}"]
        questions: ["When would you like to leave?", "What time should the taxi pick you up?"]
        cue: *leave
      arriveby:
        kind: time
        label: arrival time
        phrases: ["arriving by {}", "to get there by {}", "that arrives before {}"]
        questions: ["When do you need to arrive?"]
        cue: *arrive
      car:
        tracked: false
        example: grey saloon
        pattern: >-
          (?i)\b(?:(?:black|white|red|yellow|blue|gr[ae]y),?
          )?(?:toyota|skoda|bmw|honda|ford|audi|lexus|volvo|volkswag[eo]n|tesla)\b
      phone: *phone
      ref: *ref

# Whole values only. Each is a spelling in the training labels or the tables.
variants:
  center: centre
  moderately: moderate
  guest houses: guesthouse
  theater: theatre
  mutliple sports: multiple sports
  portugese: portuguese
  cafe uno: caffe uno
  christ college: christ's college
  churchills college: churchill college
  el shaddia guest house: el shaddai
  city centre north b and b: city centre north bed and breakfast
  museum of archaelogy and anthropology: museum of archaeology and anthropology

local_words: [acorn, airport, arbury, archaeology, architectural, art, asian, b, bar, bed, boating, botanic, breakfast,
              cambridge, central, centrally, cherry, chesterton, church, churches, club, county, cross, curry, eastside,
              express, fen, galleries, gallery, gardens, ghandi, gonville, green, hinton, history, holiday, house,
              huntingdon, huntington, hut, inexpensive, inn, kingfisher, kings, land, lane, leisure, liverpool, lodge,
              london, marriot, marriott, milton, parkside, passage, pizza, pool, pools, road, row, school, science,
              soul, sports, st, stansted, street, towninfo, tree, university, upscale]
