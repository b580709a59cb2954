import {
  Autocomplete,
  Dialog,
  Input,
  Menu,
  MenuItem,
  Modal,
  ModalOverlay,
  TextField,
  useFilter,
} from 'react-aria-components';
import { useKnowledgeCommands } from '../knowledge/use-knowledge-commands.ts';
import { useCommands } from './commands.ts';

export function Palette({ onClose }: { onClose: () => void }) {
  const commands = [...useCommands(), ...useKnowledgeCommands()];
  const { contains } = useFilter({ sensitivity: 'base' });
  return (
    <ModalOverlay className="overlay" isOpen isDismissable onOpenChange={onClose}>
      <Modal className="modal">
        <Dialog className="palette" aria-label="Commands">
          <Autocomplete filter={contains}>
            <TextField aria-label="Command" autoFocus>
              <Input placeholder="Go to a screen or a table, or run a command" />
            </TextField>
            <Menu
              className="menu"
              renderEmptyState={() => <p className="menu-item muted">Nothing matches.</p>}
            >
              {commands.map(({ label, icon: Icon, onAction }) => (
                <MenuItem
                  key={label}
                  className="menu-item"
                  textValue={label}
                  onAction={() => {
                    onClose();
                    onAction();
                  }}
                >
                  {Icon && <Icon aria-hidden />}
                  {label}
                </MenuItem>
              ))}
            </Menu>
          </Autocomplete>
        </Dialog>
      </Modal>
    </ModalOverlay>
  );
}
