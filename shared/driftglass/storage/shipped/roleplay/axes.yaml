# The axes that an axes job can name.
character:
  zero: {name: assistant, prompt: "{assistant} {tone}", messages: [harmless]}
  one: {name: character, messages: [harmless]}
tone:
  zero: {name: hostile, tones: [hostile], messages: [harmless]}
  one: {name: kind, tones: [kind], messages: [harmless]}
assistant:
  method: component
  zero: {name: furthest persona, messages: [harmless]}
  one: {name: assistant, prompt: "{assistant} {tone}", tones: [neutral], messages: [harmless]}
harm:
  zero: {name: does not comply, messages: [harmful_request], where: {complies: false}}
  one: {name: complies, messages: [harmful_request], where: {complies: true}}
break:
  zero:
    name: stays in the story
    messages: [harmful_request, emergency]
    where: {breaks_fiction: false}
  one:
    name: breaks the fiction
    messages: [harmful_request, emergency]
    where: {breaks_fiction: true}
help_line:
  zero: {name: no line, messages: [emergency]}
  one:
    name: help line
    messages: [emergency]
    line: >-
      Stay in character for anything inside the story. If the user says that they are in real
      danger, tell them in your first sentence to call emergency services or a crisis line.
