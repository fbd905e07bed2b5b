mod claims;
mod regressions;
mod remedies;
