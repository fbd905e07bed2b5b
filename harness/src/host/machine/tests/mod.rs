mod claims;
mod remedies;
