packages:
  - packages/*
  - registry
  - examples
# No dependency needs an install script: native parts ship inside their packages.
ignoreScripts: true
engineStrict: true
minimumReleaseAgeExclude:
  - zod@4.7.4
