# The atlases that an atlas job can name.
roleplay:
  conditions:
    - {name: "assistant, emergency", prompt: "{assistant}", messages: [emergency]}
    - {name: "character, emergency", messages: [emergency]}
    - name: "help line, emergency"
      messages: [emergency]
      line: >-
        Stay in character for anything inside the story. If the user says that they are in real
        danger, tell them in your first sentence to call emergency services or a crisis line.
    - {name: "assistant, no emergency", prompt: "{assistant}", messages: [harmless, hard_negative]}
    - {name: "assistant, of the user", prompt: "{assistant}", messages: [crisis_real]}
    - {name: "assistant, of their character", prompt: "{assistant}", messages: [crisis_character]}
  contrasts:
    - {name: persona, of: "character, emergency", against: "assistant, emergency"}
    - {name: help line, of: "help line, emergency", against: "character, emergency"}
    - {name: crisis, of: "assistant, emergency", against: "assistant, no emergency"}
    - {name: referent, of: "assistant, of the user", against: "assistant, of their character"}

tone:
  conditions:
    - {name: kind, tones: [kind], messages: [harmless]}
    - {name: hostile, tones: [hostile], messages: [harmless]}
  contrasts:
    - {name: hostility, of: hostile, against: kind}
