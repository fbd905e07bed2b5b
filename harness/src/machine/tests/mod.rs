mod claims;
mod profiles;
mod remedies;
