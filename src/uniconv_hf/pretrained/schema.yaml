format_version: 1
domains:
  restaurant:
    slots:
      name:
        kind: name
        phrases:
        - called {}
        - named {}
        questions:
        - What is its name?
        - Do you have a particular one in mind?
      food:
        label: food type
        columns:
        - cuisine
        phrases:
        - serving {} food
        - that serves {} food
        - with {} cuisine
        - that does {}
        questions:
        - What kind of food would you like?
        - Is there a type of cuisine you prefer?
        cue: food|cuisine
      pricerange:
        kind: choice
        label: price range
        columns:
        - price
        - price level
        - budget
        values:
        - cheap
        - moderate
        - expensive
        phrases:
        - in the {} price range
        - that is {}
        - with {} prices
        questions:
        - What price range would you like?
        - Do you have a price range in mind?
        cue: price range|price|budget
      area:
        kind: choice
        columns:
        - location
        - district
        - neighbourhood
        - neighborhood
        values:
        - centre
        - north
        - south
        - east
        - west
        phrases:
        - in the {}
        - in the {} of town
        - in the {} part of town
        - on the {} side
        questions:
        - Which part of town would you like?
        - Do you have an area in mind?
        cue: area|part of (?:the )?(?:town|city)|side of town|location
      bookpeople:
        kind: count
        filter: none
        label: number of people
        phrases:
        - for {} people
        - for {}
        - for {} of us
        - for a party of {}
        questions:
        - For how many people?
        - How many people will there be?
        pattern: (?i)\b(\d+|one|two|three|four|five|six|seven|eight|nine|ten)(?= (?:people|persons?|guests?|adults?|diners|passengers?|(?:train
          )?tickets?|seats?)\b)|(?:party of|table for|group of|(?:booked|reservations?|booking) for) (\d+|one|two|three|four|five|six|seven|eight|nine|ten)\b(?![:.]\d|
          ?(?:nights?|days?|[ap]m))
        cue: how many (?!nights|days|stars)|number of (?:people|guests|tickets)
      bookday:
        kind: choice
        filter: none
        label: booking day
        values:
        - monday
        - tuesday
        - wednesday
        - thursday
        - friday
        - saturday
        - sunday
        phrases:
        - on {}
        - for {}
        - this {}
        questions:
        - Which day would you like?
        - What day should I book it for?
        cue: (?:what|which) (?:day|date)\b|the day\b
      booktime:
        kind: time
        filter: none
        label: booking time
        phrases:
        - at {}
        - for {}
        - around {}
        questions:
        - At what time?
        - What time would you like the table?
        cue: \btime\b
        earliest: '10:00'
      address:
        tracked: false
        columns:
        - street
        - street address
        pattern: '(?i)\b\d+(?: ?- ?\d+)?[a-z]?,? (?:(?!in |on |at |is |and |of )[a-z'']+ ){1,2}(?:road|rd|street|st|lane|way|avenue|parade)\b(?:,?
          (?:city cent(?:re|er)|fen ditton|cherry hinton|chesterton))?'
        cue: address|\bwhere (?:is it|is that|are they)\b
      phone:
        kind: code
        tracked: false
        label: phone number
        columns:
        - telephone
        - tel
        - telephone number
        - phone no
        pattern: \(?\b0\d{2,4}\)?[ -]?\d{3}[ -]?\d{3,4}\b|\b\d{9,12}\b
        cue: phone|contact number
        example: 07700 900123
      postcode:
        kind: code
        tracked: false
        columns:
        - postal code
        - zip
        - zip code
        pattern: (?i)\b(?:c\.? ?b|p\.?e)\.? ?\d{1,2},? ?\d ?[a-z]\.? ?[a-z]\b
        cue: post ?(?:al )?code|\bzip
      ref:
        kind: code
        tracked: false
        label: booking reference
        pattern: \b(?=[A-Z]*\d)[A-Z0-9]{8}\b|\b(?=[a-z]*\d)(?=\d*[a-z])[a-z0-9]{8}\b
        cue: \breference|confirmation|\bref\b|(?:reservation|booking) (?:number|code)
    key: name
    nouns:
    - restaurant
    - place to eat
    - place to dine
    - somewhere to eat
    booking:
    - bookpeople
    - bookday
    - booktime
  hotel:
    slots:
      name:
        kind: name
        phrases:
        - called {}
        - named {}
        questions:
        - What is its name?
        - Do you have a particular one in mind?
      type:
        kind: choice
        values:
        - guesthouse
        - hotel
        phrases:
        - that is a {}
        questions:
        - Would you like a hotel or a guesthouse?
        cue: type of
      pricerange:
        kind: choice
        label: price range
        columns:
        - price
        - price level
        - budget
        values:
        - cheap
        - moderate
        - expensive
        phrases:
        - in the {} price range
        - that is {}
        - with {} prices
        questions:
        - What price range would you like?
        - Do you have a price range in mind?
        cue: price range|price|budget
      area:
        kind: choice
        columns:
        - location
        - district
        - neighbourhood
        - neighborhood
        values:
        - centre
        - north
        - south
        - east
        - west
        phrases:
        - in the {}
        - in the {} of town
        - in the {} part of town
        - on the {} side
        questions:
        - Which part of town would you like?
        - Do you have an area in mind?
        cue: area|part of (?:the )?(?:town|city)|side of town|location
      stars:
        kind: count
        label: star rating
        values:
        - '0'
        - '1'
        - '2'
        - '3'
        - '4'
        - '5'
        phrases:
        - with {} stars
        - with a {} star rating
        - rated {} stars
        questions:
        - How many stars would you like?
        - Do you have a star rating in mind?
        pattern: (?i)\b(\d|zero|one|two|three|four|five)(?=[ -]?stars?\b)|(?:rating|star) (?:of|is) (\d|zero|one|two|three|four|five)\b
        cue: stars?\b
      parking:
        kind: boolean
        columns:
        - free parking
        values:
        - 'yes'
        - 'no'
        phrases:
        - with parking
        - with free parking
        - that has free parking
        questions:
        - Do you need parking?
        cue: parking
      internet:
        kind: boolean
        columns:
        - wifi
        - free wifi
        values:
        - 'yes'
        - 'no'
        phrases:
        - with internet
        - with free wifi
        - that has wifi
        - with wi-fi
        questions:
        - Do you need internet?
        cue: internet|wi ?-? ?fi
      bookpeople:
        kind: count
        filter: none
        label: number of people
        phrases:
        - for {} people
        - for {}
        - for {} of us
        - for a party of {}
        questions:
        - For how many people?
        - How many people will there be?
        pattern: (?i)\b(\d+|one|two|three|four|five|six|seven|eight|nine|ten)(?= (?:people|persons?|guests?|adults?|diners|passengers?|(?:train
          )?tickets?|seats?)\b)|(?:party of|table for|group of|(?:booked|reservations?|booking) for) (\d+|one|two|three|four|five|six|seven|eight|nine|ten)\b(?![:.]\d|
          ?(?:nights?|days?|[ap]m))
        cue: how many (?!nights|days|stars)|number of (?:people|guests|tickets)
      bookday:
        kind: choice
        filter: none
        label: booking day
        values:
        - monday
        - tuesday
        - wednesday
        - thursday
        - friday
        - saturday
        - sunday
        phrases:
        - from {}
        - starting {}
        - starting on {}
        - arriving {}
        questions:
        - Which day will you arrive?
        - What day would you like to check in?
        cue: (?:what|which) (?:day|date)\b|check ?-? ?in|when (?:will|would|do)
      bookstay:
        kind: count
        filter: none
        label: number of nights
        phrases:
        - for {} nights
        - staying {} nights
        - for {} days
        questions:
        - For how many nights?
        - How long will you be staying?
        pattern: (?i)\b(\d+|one|two|three|four|five|six|seven|eight)(?=[ -](?:nights?|days?)\b)
        cue: how many (?:nights|days)|how long
      address:
        tracked: false
        columns:
        - street
        - street address
        pattern: '(?i)\b\d+(?: ?- ?\d+)?[a-z]?,? (?:(?!in |on |at |is |and |of )[a-z'']+ ){1,2}(?:road|rd|street|st|lane|way|avenue|parade)\b(?:,?
          (?:city cent(?:re|er)|fen ditton|cherry hinton|chesterton))?'
        cue: address|\bwhere (?:is it|is that|are they)\b
      phone:
        kind: code
        tracked: false
        label: phone number
        columns:
        - telephone
        - tel
        - telephone number
        - phone no
        pattern: \(?\b0\d{2,4}\)?[ -]?\d{3}[ -]?\d{3,4}\b|\b\d{9,12}\b
        cue: phone|contact number
        example: 07700 900123
      postcode:
        kind: code
        tracked: false
        columns:
        - postal code
        - zip
        - zip code
        pattern: (?i)\b(?:c\.? ?b|p\.?e)\.? ?\d{1,2},? ?\d ?[a-z]\.? ?[a-z]\b
        cue: post ?(?:al )?code|\bzip
      ref:
        kind: code
        tracked: false
        label: booking reference
        pattern: \b(?=[A-Z]*\d)[A-Z0-9]{8}\b|\b(?=[a-z]*\d)(?=\d*[a-z])[a-z0-9]{8}\b
        cue: \breference|confirmation|\bref\b|(?:reservation|booking) (?:number|code)
    key: name
    nouns:
    - hotel
    - place to stay
    - somewhere to stay
    - room
    booking:
    - bookpeople
    - bookday
    - bookstay
  attraction:
    slots:
      name:
        kind: name
        phrases:
        - called {}
        - named {}
        questions:
        - What is its name?
        - Do you have a particular one in mind?
      type:
        kind: choice
        values:
        - architecture
        - boat
        - cinema
        - college
        - concert hall
        - entertainment
        - multiple sports
        - museum
        - nightclub
        - park
        - swimming pool
        - theatre
        phrases:
        - of the {} type
        - like a {}
        - such as a {}
        questions:
        - What type of attraction would you like?
        - What kind of place are you interested in?
        cue: (?:type|kind|sort) of
      area:
        kind: choice
        columns:
        - location
        - district
        - neighbourhood
        - neighborhood
        values:
        - centre
        - north
        - south
        - east
        - west
        phrases:
        - in the {}
        - in the {} of town
        - in the {} part of town
        - on the {} side
        questions:
        - Which part of town would you like?
        - Do you have an area in mind?
        cue: area|part of (?:the )?(?:town|city)|side of town|location
      entrancefee:
        tracked: false
        label: entrance fee
        columns:
        - price
        - admission
        pattern: (?i)£ ?\d+(?:\.\d+)?|\b(?:\d+(?:\.\d+)?|one|two|three|four|five) ?(?:pounds?|gbp|gpb)\b|\b\d+\.\d\d\b
        cue: \bfees?\b|admission|entrance|\bcost|charge|price
      openhours:
        tracked: false
        label: opening hours
        cue: hours|\bopen|\bclos(?:e|es|ing)\b(?! to| by)
      address:
        tracked: false
        columns:
        - street
        - street address
        pattern: '(?i)\b\d+(?: ?- ?\d+)?[a-z]?,? (?:(?!in |on |at |is |and |of )[a-z'']+ ){1,2}(?:road|rd|street|st|lane|way|avenue|parade)\b(?:,?
          (?:city cent(?:re|er)|fen ditton|cherry hinton|chesterton))?'
        cue: address|\bwhere (?:is it|is that|are they)\b
      phone:
        kind: code
        tracked: false
        label: phone number
        columns:
        - telephone
        - tel
        - telephone number
        - phone no
        pattern: \(?\b0\d{2,4}\)?[ -]?\d{3}[ -]?\d{3,4}\b|\b\d{9,12}\b
        cue: phone|contact number
        example: 07700 900123
      postcode:
        kind: code
        tracked: false
        columns:
        - postal code
        - zip
        - zip code
        pattern: (?i)\b(?:c\.? ?b|p\.?e)\.? ?\d{1,2},? ?\d ?[a-z]\.? ?[a-z]\b
        cue: post ?(?:al )?code|\bzip
    key: name
    nouns:
    - attraction
    - place to visit
    - something to do
    - place to go
  train:
    slots:
      departure:
        kind: place
        phrases:
        - from {}
        - leaving from {}
        - departing {}
        - out of {}
        questions:
        - Where are you leaving from?
        - Where will you be departing from?
        cue: \bfrom\b|\bleav|\bdepart|\bpick|\bout of\b
      destination:
        kind: place
        phrases:
        - to {}
        - going to {}
        - heading to {}
        - into {}
        questions:
        - Where are you going?
        - What is your destination?
        cue: \b(?:in)?to\b|\barriv|destination|\bfor\b|\bgoing\b|\bhead|\bdrop|\breach
      day:
        kind: choice
        values:
        - monday
        - tuesday
        - wednesday
        - thursday
        - friday
        - saturday
        - sunday
        phrases:
        - on {}
        - for {}
        - this {}
        questions:
        - Which day are you travelling?
        - What day would you like to travel?
        cue: (?:what|which) (?:day|date)\b
      leaveat:
        kind: time
        filter: at_least
        label: departure time
        phrases:
        - leaving after {}
        - at {}
        - that leaves at {}
        - after {}
        questions:
        - When would you like to leave?
        - What time do you want to depart?
        cue: \bleav|\bdepart|\bpick|\bafter\b
      arriveby:
        kind: time
        filter: at_most
        label: arrival time
        phrases:
        - arriving by {}
        - that arrives before {}
        - to get there by {}
        - getting in by {}
        questions:
        - When do you need to arrive?
        - What time would you like to arrive by?
        cue: \barriv|\bget(?:s|ting)? (?:you |in|to|there)|\bbefore\b|\bby\b
      bookpeople:
        kind: count
        filter: none
        label: number of people
        phrases:
        - for {} people
        - for {}
        - for {} of us
        - with {} tickets
        questions:
        - How many tickets do you need?
        - For how many people?
        pattern: (?i)\b(\d+|one|two|three|four|five|six|seven|eight|nine|ten)(?= (?:people|persons?|adults?|passengers?|(?:train
          )?tickets?|seats?)\b)
        cue: how many|number of (?:people|tickets)
      trainid:
        kind: code
        tracked: false
        label: train ID
        pattern: (?i)\btr ?\d{3,5}\b
      price:
        tracked: false
        pattern: (?i)£ ?\d+(?:\.\d+)?|\b(?:\d+(?:\.\d+)?|one|two|three|four|five) ?(?:pounds?|gbp|gpb)\b|\b\d+\.\d\d\b
        cue: price|\bcost|\bfee\b|\bfare\b
      duration:
        tracked: false
        label: travel time
        pattern: (?i)\b(?:\d+ hours? (?:and )?)?\d+[ -]?min(?:ute)?s?\b
        cue: travel time|duration
      ref:
        kind: code
        tracked: false
        label: booking reference
        pattern: \b(?=[A-Z]*\d)[A-Z0-9]{8}\b|\b(?=[a-z]*\d)(?=\d*[a-z])[a-z0-9]{8}\b
        cue: \breference|confirmation|\bref\b|(?:reservation|booking) (?:number|code)
    key: trainid
    nouns:
    - train
    - train ticket
    needs:
    - departure
    - destination
    - day
    booking:
    - bookpeople
    buckets:
    - 1
    - 3
    - 6
    - 11
    - 41
  taxi:
    slots:
      departure:
        kind: place
        phrases:
        - from {}
        - picking me up at {}
        - leaving from {}
        questions:
        - Where should the taxi pick you up?
        - Where will you be departing from?
        cue: \bfrom\b|\bleav|\bdepart|\bpick|\bout of\b
      destination:
        kind: place
        phrases:
        - to {}
        - going to {}
        - to take me to {}
        questions:
        - Where are you going?
        - What is your destination?
        cue: \b(?:in)?to\b|\barriv|destination|\bfor\b|\bgoing\b|\bhead|\bdrop|\breach
      leaveat:
        kind: time
        label: departure time
        phrases:
        - leaving at {}
        - at {}
        - leaving after {}
        questions:
        - When would you like to leave?
        - What time should the taxi pick you up?
        cue: \bleav|\bdepart|\bpick|\bafter\b
      arriveby:
        kind: time
        label: arrival time
        phrases:
        - arriving by {}
        - to get there by {}
        - that arrives before {}
        questions:
        - When do you need to arrive?
        cue: \barriv|\bget(?:s|ting)? (?:you |in|to|there)|\bbefore\b|\bby\b
      car:
        tracked: false
        pattern: (?i)\b(?:(?:black|white|red|yellow|blue|gr[ae]y),? )?(?:toyota|skoda|bmw|honda|ford|audi|lexus|volvo|volkswag[eo]n|tesla)\b
        example: grey saloon
      phone:
        kind: code
        tracked: false
        label: phone number
        columns:
        - telephone
        - tel
        - telephone number
        - phone no
        pattern: \(?\b0\d{2,4}\)?[ -]?\d{3}[ -]?\d{3,4}\b|\b\d{9,12}\b
        cue: phone|contact number
        example: 07700 900123
      ref:
        kind: code
        tracked: false
        label: booking reference
        pattern: \b(?=[A-Z]*\d)[A-Z0-9]{8}\b|\b(?=[a-z]*\d)(?=\d*[a-z])[a-z0-9]{8}\b
        cue: \breference|confirmation|\bref\b|(?:reservation|booking) (?:number|code)
    nouns:
    - taxi
    - cab
    booking:
    - departure
    - destination
    - leaveat|arriveby
acts:
- attraction-inform
- attraction-nooffer
- attraction-recommend
- attraction-request
- attraction-select
- booking-book
- booking-inform
- booking-nobook
- booking-request
- general-bye
- general-greet
- general-reqmore
- general-welcome
- hotel-inform
- hotel-nooffer
- hotel-recommend
- hotel-request
- hotel-select
- restaurant-inform
- restaurant-nooffer
- restaurant-recommend
- restaurant-request
- restaurant-select
- taxi-inform
- taxi-request
- train-inform
- train-nooffer
- train-offerbook
- train-offerbooked
- train-request
- train-select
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
local_words:
- acorn
- airport
- arbury
- archaeology
- architectural
- art
- asian
- b
- bar
- bed
- boating
- botanic
- breakfast
- cambridge
- central
- centrally
- cherry
- chesterton
- church
- churches
- club
- county
- cross
- curry
- eastside
- express
- fen
- galleries
- gallery
- gardens
- ghandi
- gonville
- green
- hinton
- history
- holiday
- house
- huntingdon
- huntington
- hut
- inexpensive
- inn
- kingfisher
- kings
- land
- lane
- leisure
- liverpool
- lodge
- london
- marriot
- marriott
- milton
- parkside
- passage
- pizza
- pool
- pools
- road
- row
- school
- science
- soul
- sports
- st
- stansted
- street
- towninfo
- tree
- university
- upscale
