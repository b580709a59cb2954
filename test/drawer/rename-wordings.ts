/** One request in ten wordings. They measure the prompt, so never tune the prompt on them. */
export const RENAME_WORDINGS = [
  'Please rename the CompanyName column of Customers to Company.',
  'In the Customers table, change the name of CompanyName to Company',
  'Customers.CompanyName should be called Company',
  'Can you call the CompanyName field on Customers "Company" instead?',
  'rename customers companyname to Company',
  'I want the property CompanyName of the Customers type renamed to Company.',
  'On Customers, CompanyName -> Company',
  'Give the CompanyName column in Customers the new name Company',
  'Use Company as the name for the CompanyName property on Customers',
  "relabel the customers' company name column as Company",
];
