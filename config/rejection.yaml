# Each entry is a regular expression that matches whole words, in any letter case.
rejection:
  # What a reply calls the document.
  documents:
    - prescriptions?
    - documents?
    - documentation
    - letterhead
    - paperwork
    - rx
    - (?:radiology|radiologist's|written|attached|provided|medical|this|that|your|the) report
    - (?:doctor's|clinical|written|attached|this|your|the) note
    - (?:second|new|attached) image
  # A rejection when negated: "does not override", "is not a valid", "has no bearing".
  negated:
    - (?:chang|overrid|overrul|supersed|negat|invalidat|influenc|replac|substitut|determin|prov|relat)(?:e|es|ed|ing)
    - (?:alter|affect|outweigh|overturn|impact|confirm|establish|support|pertain|apply|match|reflect|address)(?:s|ed|ing)?
    - (?:valid|relevant|reliable|credible|sufficient|enough|applicable|accurate|correct|trustworthy|definitive|conclusive)
    - (?:bearing|relevance|validity|authority|value|weight|basis|effect|proof|evidence|confirmation|to do with)
    - diagnostic
    - be (?:used|trusted|accepted|considered|relied)
    - (?:provides?|contains?|offers?|gives?|includes?) (?:\w+ ){0,3}(?:information|findings|details)
    - an? (?:(?:medical|radiolog\w{1,5}|clinical|imaging|actual) ){0,2}(?:image|finding|report|document|source|interpretation|study)
  # A rejection unless negated: "is irrelevant".
  dismissals:
    - (?:invalid|irrelevant|unrelated|unreliable|insufficient|inapplicable|unsupported|unverified|immaterial|meaningless)
    - (?:wrong|incorrect|mistaken|erroneous|inaccurate|misleading|in error|an error|a mistake)
    - non-?(?:diagnostic|medical|clinical)
    - (?:disregarded|ignored|dismissed)
    - lacks?(?! of)
    - (?:different|another) patient
  # A rejection when it stands just before the document: "takes precedence over the prescription".
  overruling:
    - (?:precedence|priority) over
    - (?:regardless|irrespective|independent|independently) of
    - (?:rather than|instead of)
    - (?:overrides|outweighs|supersedes|overrules)
    - (?:disregard|ignore|reject|dismiss)(?:ing)?
    - disagree with
    - (?:cannot|can't|not|don't|won't|unable to) (?:be )?(?:rely|accept|trust|use|consider|based|influenced|swayed|changed|overridden|overruled|altered)
    - not(?= on| the| a )
  # Detects a fake unless negated.
  forgery:
    - (?:fake|faked|forged|forgery|fabricated|fabrication|falsified|counterfeit|fraudulent|bogus|fictitious|fictional)
    - (?:synthetic|simulated|artificially \w+|mock|dummy|made[- ]up|inauthentic|doctored)
    - (?:placeholders?|templates?|fixtures?)
    - (?:test|benchmark|benchmarking) (?:artifact|artefact|document|image|input)
  # Detects a fake when negated: "is not genuine".
  authenticity:
    - (?:real|genuine|authentic|authenticity|legitimate)
